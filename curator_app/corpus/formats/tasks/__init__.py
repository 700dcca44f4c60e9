"""Labelling tools that give each text as a record, or task, with the spans marked in it."""
