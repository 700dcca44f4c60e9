"""A user's own spreadsheet: its chosen columns as mentions, and the file given back."""
