"""What a team sees: sharing out the work, merging the copies, and who did what."""
