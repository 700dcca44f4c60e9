"""What every tab needs to decide a mention: its text, its choices and their keys."""
