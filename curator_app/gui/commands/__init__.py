"""What the menus do to an open project.

A command imports its dialog only when it runs, so that a project opens sooner.
"""
