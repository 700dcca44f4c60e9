"""BioC, whose XML and JSON share one reader and one writer."""
