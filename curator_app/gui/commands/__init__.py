"""What the menus do to an open project."""
