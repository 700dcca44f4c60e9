"""Dividing a cell that says several things among the fields that it fills."""
