"""How each result looks, for the commands and the REPL alike."""
