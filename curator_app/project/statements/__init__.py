"""What papers say of two concepts: a project's relations, and the statements that use them."""
