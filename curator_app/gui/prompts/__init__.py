"""The frame of every dialog, and the small ones that tell, ask or show progress."""
