"""The stages of the `combined` method: read, pool, gather evidence, score, answer, explain."""
