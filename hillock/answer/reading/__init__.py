"""Have the readers point at a value in notes, turns and sections, or quote a section."""
