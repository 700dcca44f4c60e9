"""The `combined` method: read, pool, gather evidence, score, answer, explain."""
