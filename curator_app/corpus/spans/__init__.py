"""Finding where in its text each mention of a file lies, however the file counts."""
