"""Searching, browsing and describing an ontology."""
