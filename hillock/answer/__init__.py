"""A question to Evidence or a Refusal. Nothing here calls a generative model."""
