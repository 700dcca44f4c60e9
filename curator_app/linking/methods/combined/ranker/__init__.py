"""What the ranker has learned: its networks and its regressions."""
