"""Statements in the window: a paper's list, the project's relations, and the list across papers."""
