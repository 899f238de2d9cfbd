"""Results become terminal text, HTML, JSON and CSV. Nothing is computed here."""
