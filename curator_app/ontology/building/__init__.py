"""Gathering what the readers find, and turning it into the arrays of an index."""
