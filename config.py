"""Settings for `python main.py` and `make run`. None keeps the default.

Flags and environment variables outrank what is set here. docs/commands.md lists them.
"""

# The memory's file. The default is in your data folder.
DB: str | None = None

# Where Ollama listens. The default is 127.0.0.1:11434.
OLLAMA_HOST: str | None = None

# The Ollama model that words answers. The default is the smallest that is large enough.
MODEL: str | None = None

# How many seconds to wait for Ollama. The default is 60.
OLLAMA_TIMEOUT: float | None = None

# How freely answers are worded: "strict", "balanced" (the default) or "conversational".
MODE: str | None = None

# How sure an answer must be: "careful", "normal" (the default) or "eager".
GATE: str | None = None

# What draws facts from sentences: "parser" (the default) or "glirel".
EXTRACTOR: str | None = None

# Your names and addresses in chats and mail, such as "Ada Quill, ada@example.org".
ME: str | None = None

# Where the readers run: "auto", "cpu", "cuda" or "mps".
DEVICE: str | None = None
