"""Fitting the ranker and its confidence to a curator's decisions."""
