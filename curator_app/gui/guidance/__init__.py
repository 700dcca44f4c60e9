"""Writing the guidelines and the notes on concepts, and asking for new terms."""
