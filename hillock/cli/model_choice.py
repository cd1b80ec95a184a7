"""Which of Ollama's models a session can use."""

from __future__ import annotations

from hillock.cli.session import Session
from hillock.errors import InputError, ModelError


def model_names(session: Session) -> list[str]:
    """The local chat models, the default first."""
    from hillock.render.ollama import local_models

    if not session.llm:
        raise InputError("No model is used, because Hillock was started with --no-llm.")
    return local_models(session.settings)


def local_model(session: Session, wanted: str | None) -> str:
    """The full name of the wanted model, or of the default if none is wanted."""
    from hillock.render.ollama import PULL_ADVICE

    names = model_names(session)
    for name in names:
        if wanted in (None, name, name.removesuffix(":latest")):
            return name
    what = f"no local model {wanted!r}" if wanted else "no local chat model"
    others = f" It has: {', '.join(names)}." if names else ""
    raise ModelError(f"Ollama has {what}.{others} {PULL_ADVICE}")
