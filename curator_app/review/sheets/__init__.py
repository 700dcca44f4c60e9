"""A sheet under review: the table of its values, and the rows that have each."""
