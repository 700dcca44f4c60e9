"""Running and fetching the neural models."""
