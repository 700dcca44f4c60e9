"""The Review tab: the queue, the context and the proposals."""
