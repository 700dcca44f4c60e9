"""Finding mentions in unmarked text."""
