"""The steps of New Project and Import: where the documents come from, and their types."""
