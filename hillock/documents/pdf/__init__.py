"""PDF: spans with their places, laid out as tables, fields and lines, and those as paragraphs."""

from hillock.documents.pdf.opening import draft

__all__ = ["draft"]
