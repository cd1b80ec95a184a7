"""Make the bytes of office files."""

import io
import zipfile

SPACES = 'xmlns:dc="http://purl.org/dc/elements/1.1/" ' + " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "table", "text", "style")
)


def saved(document, *args):
    document.save(stream := io.BytesIO(), *args)
    return stream.getvalue()


def zipped(members):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as box:
        for name, content in members.items():
            box.writestr(name, content)
    return stream.getvalue()
