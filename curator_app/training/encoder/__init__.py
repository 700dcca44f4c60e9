"""Training the static encoder that `combined` reads names with."""
