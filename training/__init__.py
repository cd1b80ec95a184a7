"""The thread reader's data, and the command that trains its adapter."""
