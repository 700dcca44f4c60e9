"""The Review tab: the queue, and the group on screen."""
