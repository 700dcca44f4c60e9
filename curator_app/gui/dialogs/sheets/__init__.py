"""Choosing the columns of a sheet."""
