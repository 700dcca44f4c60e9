"""What the window needs to know to show rows of a sheet."""
