"""Indexes that find a text's candidates among an ontology's names."""
