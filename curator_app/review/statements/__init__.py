"""The open paper's statements: what is listed, which one the keys reach, and what they do."""
