"""The Documents tab: the list of documents, the one on screen, and what it mentions."""
