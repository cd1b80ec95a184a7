"""Write part of a memory's graph as one page that works offline, or as GraphML."""

from __future__ import annotations

import base64
import hashlib
import io
import json
import os
import re
from collections.abc import Sequence
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING

from hillock.errors import InputError
from hillock.results import Link
from hillock.serve.extras import require

if TYPE_CHECKING:
    from hillock.memory import Memory

MAX_PAGE_FACTS = 1_000  # the page's layout compares every pair of entities

_MAKER = "drawn by hillock graph"  # near the top of both formats
_HEAD_BYTES = 2_000
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_graph(
    memory: Memory, out: Path, entity: str | None = None, *, depth: int = 2, limit: int = 300
) -> int:
    """Draw up to `limit` facts, around `entity` if one is given, and say how many were drawn."""
    suffix = out.suffix.lower()
    if suffix in (".html", ".htm"):
        limit = min(limit, MAX_PAGE_FACTS)
        found = memory.graph(entity, depth=depth, limit=limit + 1)
        links = found[:limit]
        content = page(links, entity and memory.name(entity), more=len(found) > limit).encode()
    elif suffix == ".graphml":
        require("graph", "networkx")
        links = memory.graph(entity, depth=depth, limit=limit)
        content = graphml(links)
    else:
        raise InputError(f"Cannot tell a format from the name {out}. End it in .html or .graphml.")
    try:
        if os.path.lexists(out) and not _is_own(out):
            raise InputError(f"{out} exists, and is not a graph of Hillock's. Choose another path.")
        # It holds quotes, so the file is a new one: chmod would not stop whoever has the old open.
        out.unlink(missing_ok=True)
        with open(out, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.write(content)
    except OSError as error:
        raise InputError(f"Cannot write {out}: {error.strerror}. Choose another path.") from error
    return len(links)


def _is_own(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return _MAKER.encode() in file.read(_HEAD_BYTES)


def page(links: Sequence[Link], centre: str | None = None, *, more: bool = False) -> str:
    """The page. The memory's text enters it only as JSON, and its script sets it only as text."""
    html, style, script = (
        (files("hillock.serve") / "page" / name).read_text(encoding="utf-8")
        for name in ("graph.html", "graph.css", "graph.js")
    )
    facts = [{**asdict(link.fact), "weight": link.weight} for link in links]
    # With no "<" in it, the data cannot close the element that holds it.
    data = json.dumps({"centre": centre, "more": more, "facts": facts}).replace("<", "\\u003c")
    policy = f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}"
    return Template(html).substitute(
        maker=_MAKER, policy=policy, style=style, data=data, script=script
    )


def graphml(links: Sequence[Link]) -> bytes:
    """A directed multigraph. A fact with no object is an edge from its subject to itself."""
    import networkx

    graph = networkx.MultiDiGraph()
    for link in links:
        fact = link.fact
        ends = [_xml(name) for name in (fact.subject, fact.object or fact.subject)]
        graph.add_nodes_from((name, {"label": name}) for name in ends)
        texts = {
            "label": fact.predicate,
            "text": fact.text,
            "stance": fact.stance,
            "retired": fact.retired or "",
            "quote": "\n".join(cited.quote for cited in fact.citations),
            "source": "\n".join(cited.source for cited in fact.citations),
            "page": "\n".join(str(cited.page or "") for cited in fact.citations),
        }
        # Not "weight": other tools drop an edge whose weight is 0.
        numbers = {"association": float(link.weight), "strength": float(fact.strength)}
        details = {key: _xml(text) for key, text in texts.items()} | numbers
        graph.add_edges_from([(*ends, fact.id, details)])
    written = io.BytesIO()
    networkx.write_graphml(graph, written, named_key_ids=True)
    return written.getvalue().replace(b"?>", f"?>\n<!-- {_MAKER} -->".encode(), 1)


def _xml(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)


def _hash(inline: str) -> str:
    """How a content security policy names the one style or script that may run."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(inline.encode()).digest()).decode()}'"
