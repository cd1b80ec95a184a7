"""The pretrained models: where they come from, and how each is loaded and run."""

from hillock.models.runtime import device

__all__ = ["device"]
