"""Vector-symbolic algebra: the gate's encoder, the context reservoir and the holographic trace."""
