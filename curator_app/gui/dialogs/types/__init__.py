"""The mention types of a project: their names, their ontologies, and whether to find them."""
