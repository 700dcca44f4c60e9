"""Finding mentions while a curator works: the process that searches, and the ways to correct it."""
