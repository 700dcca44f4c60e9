"""Training a starting ranker for `combined`, and the corpora that it practises on."""
