"""Reviewing a project: the queue, the group on screen, and the ranker behind them."""
