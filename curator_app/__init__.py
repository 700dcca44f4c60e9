"""Curator: link the mentions in documents to the concepts of an ontology."""
