"""English as strings: folding, stems, dates and word lists. No model is loaded here."""
