"""The keys that write. Each calls one operation of the project, then moves the screen."""
