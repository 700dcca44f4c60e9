"""A sheet in the tabs that decide: the table of its values, and their rows."""
