"""Search as you type, and the index of words behind it."""
