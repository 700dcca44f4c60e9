"""Which ontologies serve which mention types, and their releases."""
