"""Files to blocks of text."""
