"""Write requirements*.txt: what pyproject.toml needs, at the versions that are installed here.

Run it as `python -m tools.pins`, in an environment where the tests pass.
"""

from __future__ import annotations

import sys
import tomllib
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

ROOT = Path(__file__).parents[1]

_DEFAULT = "# The versions that Hillock is tested with: pyproject.toml's dependencies, and theirs."
_DEV = "# Every extra in pyproject.toml, and the tools for tests, benchmarks and checks."


def needed(requirements: Iterable[str]) -> dict[str, str]:
    """The installed version of each of these and of all that they need, without any "+cpu"."""
    seen: set[tuple[str, str]] = set()
    waiting = [(Requirement(line), "") for line in requirements]
    while waiting:
        one, for_extra = waiting.pop()
        if one.marker and not one.marker.evaluate({"extra": for_extra}):
            continue
        name = canonicalize_name(one.name)
        for extra in ("", *one.extras):
            if (name, extra) not in seen:
                seen.add((name, extra))
                waiting += [(Requirement(line), extra) for line in metadata.requires(name) or ()]
    return {name: Version(metadata.version(name)).public for name, _ in sorted(seen)}


def main() -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = [line for lines in project["optional-dependencies"].values() for line in lines]
    try:
        default, every = needed(project["dependencies"]), needed(extras)
    except metadata.PackageNotFoundError as error:
        sys.exit(f"{error}. Install it, and run this again.")
    more = {name: version for name, version in every.items() if name not in default}
    _write("requirements.txt", [_DEFAULT], default)
    _write("requirements-dev.txt", [_DEV, "-r requirements.txt"], more)


def _write(name: str, head: list[str], versions: dict[str, str]) -> None:
    lines = [*head, *map("==".join, versions.items()), ""]
    (ROOT / name).write_text("\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
