"""Simulated curators, who know the answers and work through the window's own session."""
