"""The ranking process, and other slow work beside the window."""
