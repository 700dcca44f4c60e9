"""Many papers at once: searching them, ordering them by relevance, and counting the screened."""
