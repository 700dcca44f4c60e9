"""Dialogs that make a project, and move work into and out of it."""
