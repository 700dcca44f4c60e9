"""The fine-tuned BERT that tags words: running it, and choosing which of its classes applies."""
