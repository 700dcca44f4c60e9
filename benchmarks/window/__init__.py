"""How quick the window is: starting, opening a project, a key press, and long papers."""
