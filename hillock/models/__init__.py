"""The pretrained models: where they come from, and how each is loaded and run."""
