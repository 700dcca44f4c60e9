"""The Documents tab's state: the list of documents, the place in one, and what it mentions."""
