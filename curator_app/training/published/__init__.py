"""Training the published systems: BioSyn, C-Norm and the reranker of `bm25-bert`."""
