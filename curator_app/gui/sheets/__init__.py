"""A sheet's rows in the tabs that decide."""
