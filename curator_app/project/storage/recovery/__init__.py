"""Keeping what was saved when a project's file is replaced, moved or left behind by a crash."""
