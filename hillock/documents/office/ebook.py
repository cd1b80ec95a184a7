"""EPUB: its chapters, which are web pages, in the order of its spine."""

from __future__ import annotations

import posixpath
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from hillock.documents import web
from hillock.documents.characters import clean
from hillock.documents.office import archives
from hillock.documents.parts import Draft
from hillock.errors import InputError

_LOCKS = "META-INF/encryption.xml"


def draft(data: bytes, path: Path) -> Draft:
    with archives.opened(data, path, "an EPUB book") as archive:
        container = archives.xml(archive, "META-INF/container.xml")
        root = next(container.iter("{*}rootfile")).get("full-path", "")
        package = archives.xml(archive, root)
        files = {
            item.get("id"): posixpath.join(posixpath.dirname(root), unquote(item.get("href", "")))
            for item in package.iter("{*}item")
            if "html" in item.get("media-type", "")
        }
        spine = (files.get(entry.get("idref")) for entry in package.iter("{*}itemref"))
        # Each once, or a small book could list one chapter a million times.
        names = list(dict.fromkeys(map(posixpath.normpath, filter(None, spine))))
        if _LOCKS in archive.namelist():
            locks = archives.xml(archive, _LOCKS).iter("{*}CipherReference")
            if not {unquote(lock.get("URI", "")) for lock in locks}.isdisjoint(names):
                raise InputError(f"{path} is locked with DRM. Use a copy without it.")
        chapters = [web.draft(archive.read(name), path) for name in names]
    return Draft(
        [replace(part, lines=()) for chapter in chapters for part in chapter.parts],
        clean(package.findtext(".//{*}title") or ""),
        source=" ".join(chapter.source for chapter in chapters),
        omitted=tuple(one for chapter in chapters for one in chapter.omitted),
        author=clean(package.findtext(".//{*}creator") or "")[:80],
    )
