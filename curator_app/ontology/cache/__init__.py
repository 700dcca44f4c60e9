"""Where indexes are kept: their files, their keys, and deleting those that nobody uses."""
