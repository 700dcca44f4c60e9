"""The features of each candidate, one module for each source of evidence."""
