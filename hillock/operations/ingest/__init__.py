"""Read files and folders into a memory, and keep up with their edits."""
