"""Training the cross-encoder, which `combined` asks about close races, and `bm25-bert` always."""
