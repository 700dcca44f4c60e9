"""Dialogs that choose, download and update ontologies."""
