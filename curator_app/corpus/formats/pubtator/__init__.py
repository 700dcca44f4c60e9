"""PubTator: a title line, an abstract line, then a line for each mention and relation."""
