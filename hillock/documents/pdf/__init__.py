"""PDF: lines with their places, less the running heads, joined into paragraphs."""

from hillock.documents.pdf.opening import draft

__all__ = ["draft"]
