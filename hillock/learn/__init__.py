"""Claims to facts: identity, confirmation and correction."""
