"""The table of commands, and how keys and menus reach them."""
