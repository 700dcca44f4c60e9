"""The default finder: the tagger and the names weighed together, and a model of the project."""
