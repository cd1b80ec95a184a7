"""Put evidence into words with a local model, and check those words before anyone sees them."""

from hillock.render.renderer import Renderer, Wording

__all__ = ["Renderer", "Wording"]
