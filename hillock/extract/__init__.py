"""Passages to claims, with no generative model."""
