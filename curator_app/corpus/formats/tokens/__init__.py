"""Formats with a line for each token: CoNLL and WebAnno TSV."""
