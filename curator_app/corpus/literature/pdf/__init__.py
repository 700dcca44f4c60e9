"""A PDF as a paper: lines, then blocks in reading order, then paragraphs and sections."""
