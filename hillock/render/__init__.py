"""Put evidence into words with a local model, and check those words before anyone sees them."""

from hillock.render.renderer import Renderer, Worded

__all__ = ["Renderer", "Worded"]
