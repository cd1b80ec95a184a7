"""The passage route: find sentences, let a reader point at a span, and judge that span."""
