"""The REPL: questions, statements and slash commands, typed or piped."""
