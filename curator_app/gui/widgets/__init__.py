"""Building blocks that know nothing of projects."""
