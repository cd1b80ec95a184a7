"""A private memory that answers from evidence or not at all."""
