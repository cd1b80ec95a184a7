"""Fetch the real documents that the sets in fixtures/collections ask about.

    python -m bench.corpora fixtures/collections/*

The documents belong to other projects, so only their names are kept here, in source.json. They
come from PyPI's source distributions through pip, and from Debian's packages through apt-get.
"""

from __future__ import annotations

import argparse
import gzip
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

FETCHED = Path(__file__).parent.parent / "build" / "collections"


def documents(folder: Path) -> Path:
    """Where a set's documents are, if it has any."""
    if not (folder / "source.json").exists():
        return folder / "docs"
    if not (FETCHED / folder.name).is_dir():
        raise SystemExit(f"Fetch its documents first: python -m bench.corpora {folder}")
    return FETCHED / folder.name


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sets", nargs="+", type=Path)
    for folder in parser.parse_args().sets:
        source = json.loads((folder / "source.json").read_text(encoding="utf-8"))
        with tempfile.TemporaryDirectory() as scratch:
            root = _unpacked(source, Path(scratch)) / source["root"].lstrip("/")
            for name in source["files"]:
                target = FETCHED / folder.name / name.removesuffix(".gz")
                target.parent.mkdir(parents=True, exist_ok=True)
                data = (root / name).read_bytes()
                data = gzip.decompress(data) if name.endswith(".gz") else data
                target.with_suffix(source.get("suffix", target.suffix)).write_bytes(data)
        print(f"{folder.name}: {len(source['files'])} files")


def _unpacked(source: dict[str, str], scratch: Path) -> Path:
    package, version, tree = source["package"], source["version"], scratch / "tree"
    if source["registry"] == "debian":
        subprocess.run(["apt-get", "download", f"{package}={version}"], cwd=scratch, check=True)
        subprocess.run(["dpkg-deb", "-x", next(scratch.glob("*.deb")), tree], check=True)
        return tree
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--no-binary", package]
    subprocess.run([*pip, f"{package}=={version}"], cwd=scratch, check=True)
    shutil.unpack_archive(next(scratch.glob("*.tar.gz")), tree, filter="data")
    return next(tree.iterdir())


if __name__ == "__main__":
    main()
