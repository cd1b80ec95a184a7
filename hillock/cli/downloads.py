"""Announce the models that are missing, and fetch them."""

from __future__ import annotations

from collections.abc import Callable

from hillock.cli.display.words import size
from hillock.cli.screen import Screen
from hillock.errors import ModelError
from hillock.models import catalogue
from hillock.settings import Settings


def missing(settings: Settings) -> list[catalogue.Model]:
    models = catalogue.missing()
    if settings.extractor == "glirel":
        from hillock.extract import neural

        models += neural.missing()
    return models


def fetch_missing(screen: Screen, settings: Settings, agrees: Callable[[str], bool] | None) -> None:
    """Name each missing model with its size and licence, ask if `agrees` is given, and fetch."""
    models = missing(settings)
    if not models:
        return
    screen.notice("Hillock needs these models. After this download it works offline.")
    for model in models:
        screen.notice(f"  {model.name}: {size(model.size_bytes)}, licence {model.licence}")
    total = size(sum(model.size_bytes for model in models))
    if agrees and not agrees(f"Download {total}?"):
        raise ModelError("Nothing was downloaded. Run `hillock setup` when you are ready.")
    for model in models:
        screen.notice(f"Downloading {model.name}")
        _download(model)


def _download(model: catalogue.Model) -> None:
    if model in catalogue.MODELS:
        catalogue.download(model)
    else:
        from hillock.extract import neural

        neural.download(model)
