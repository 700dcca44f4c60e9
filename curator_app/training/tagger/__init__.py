"""Fine-tuning a BERT to tag mentions, for `curator train --method finder`."""
