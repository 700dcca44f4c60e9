"""One function for each thing that a curator does; the log, undo and audits."""
