"""Exact look-ups and hops over stored facts. No model runs here."""
