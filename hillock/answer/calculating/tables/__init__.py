"""Answer over all the rows of a table: link the words, make a plan, and have SQLite run it."""
