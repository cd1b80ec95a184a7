"""The YAML or TOML settings at the top of a note."""

from __future__ import annotations

import re
import tomllib
from typing import Any

from hillock.documents import marks
from hillock.documents.characters import clean
from hillock.documents.parts import Draft, Part

_FENCED = re.compile(
    r"\s{0,20}(---|\+\+\+)[ \t]*\n(.{0,50000}?)\n(?:\1|\.\.\.)[ \t]*(?:\n|$)", re.S
)
_ALIAS_KEYS = ("aliases", "alias")
_MAX_ALIASES = 20
_DATE_KEYS = ("date", "updated", "modified", "created", "published")
# These steer a site generator or an editor, and say nothing about the subject.
_SETTINGS = "title layout tags cssclass cssclasses slug permalink draft template toc id"


def split_front_matter(text: str) -> tuple[Draft, str]:
    """The title, date and fields of the front matter, and the text with its lines blanked."""
    fenced = _FENCED.match(text)
    if not fenced or not re.match(r"\s*(?:#.*\n\s*)*[\w -]+[:=]", fenced[2]):
        return Draft([]), text
    import yaml

    try:
        # BaseLoader builds only strings, lists and dicts, so "no" and "007" stay as written.
        loaded = (
            tomllib.loads(fenced[2])
            if fenced[1] == "+++"
            else yaml.load(fenced[2], yaml.BaseLoader)
        )
    except (yaml.YAMLError, tomllib.TOMLDecodeError, RecursionError):
        loaded = None
    first = text.count("\n", 0, fenced.start(2))
    if not isinstance(loaded, dict):
        warning = "Its front matter is not valid YAML or TOML, so it was read as text."
        return Draft(
            [], warnings=(warning,)
        ), "\n" * first + f"{fenced[2]}\n\n{text[fenced.end() :]}"
    starts: dict[str, int] = {}
    for line, written in enumerate(fenced[2].split("\n"), first + 1):
        key = re.split("[:=]", written)[0].rstrip().strip("\"'")
        starts.setdefault(key.replace("_", " "), line)
    labelled = {clean(key.replace("_", " ")): _as_text(value) for key, value in loaded.items()}
    values = {label.lower(): value for label, value in labelled.items()}
    fields = [
        Part("field", f"{label}: {value}", lines=marks.only(starts.get(label, first + 1)))
        for label, value in labelled.items()
        if label and value and label.lower() not in _SETTINGS.split()
    ]
    given: Any = next((value for key, value in loaded.items() if key.lower() in _ALIAS_KEYS), [])
    listed = given if isinstance(given, list) else _as_text(given).split(",")
    aliases = tuple(filter(None, (_as_text(one)[:200] for one in listed[:_MAX_ALIASES])))
    dated = next((values[key] for key in _DATE_KEYS if values.get(key)), "")
    rest = "\n" * fenced[0].count("\n") + text[fenced.end() :]
    return Draft(
        fields, values.get("title", ""), dated, properties=len(fields), aliases=aliases
    ), rest


def _as_text(value: Any) -> str:
    items = value[:200] if isinstance(value, list) else [value]
    for _ in range(2):  # to YAML, a link such as [[Nadia Ferro]] is a list in a list
        items = [item[0] if isinstance(item, list) and len(item) == 1 else item for item in items]
    text = ", ".join(str(item)[:5_000] for item in items if not isinstance(item, list | dict))
    return clean(re.sub(r"\[\[(?:[^\[\]|]*\|)?|\]\]", "", text))
