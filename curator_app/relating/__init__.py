"""Proposing the statements that a document makes about its concepts."""
