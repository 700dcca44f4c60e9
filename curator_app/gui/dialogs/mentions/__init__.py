"""Dialogs that find, accept or change many mentions at once."""
