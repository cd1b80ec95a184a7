"""Finding, downloading and loading the small local models."""
