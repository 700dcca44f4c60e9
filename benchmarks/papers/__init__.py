"""Both papers' experiments, run again with Curator's methods."""
