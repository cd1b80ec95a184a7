"""Announce the models that are missing, and fetch them."""

from __future__ import annotations

from collections.abc import Callable

from hillock.cli.display.labels import size
from hillock.cli.screen import Screen
from hillock.errors import ModelError
from hillock.models import catalogue
from hillock.models.catalogue import Model
from hillock.settings import Settings


def missing(settings: Settings, *, repair: bool = False) -> dict[Model, Callable[[Model], None]]:
    """Each needed model that is absent, or with `repair` damaged, and what downloads it."""
    models: dict[Model, Callable[[Model], None]] = {}
    if (absent := catalogue.missing()) or repair:
        from hillock.models import installing

        models = dict.fromkeys(
            [*absent, *(installing.damaged() if repair else ())], installing.install
        )
    if settings.extractor == "glirel":
        from hillock.extract import neural

        models |= dict.fromkeys(neural.missing(), neural.download)
    return models


def fetch_missing(
    screen: Screen,
    settings: Settings,
    agrees: Callable[[str], bool] | None,
    *,
    repair: bool = False,
) -> None:
    """Name each missing model with its size and licence, ask if `agrees` is given, and fetch."""
    fetched: set[Model] = set()
    # A model's own files can name a further one that it needs.
    while models := {
        m: fetch for m, fetch in missing(settings, repair=repair).items() if m not in fetched
    }:
        screen.notice("Hillock needs these models. Once they are here, it works offline.")
        for model in models:
            weight = size(model.size_bytes) if model.size_bytes else "size unknown"
            screen.notice(f"  {model.name}: {weight}, licence {model.licence}")
        total = size(sum(model.size_bytes for model in models))
        known = all(model.size_bytes for model in models)
        if agrees and not agrees(f"Download {total if known else 'them'}?"):
            raise ModelError("The models were not downloaded. Run `hillock setup` when ready.")
        for model, fetch in models.items():
            screen.notice(f"Downloading and preparing {model.name}")
            fetch(model)
            fetched.add(model)
