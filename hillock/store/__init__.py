"""All SQL: the one SQLite file that holds a memory."""
