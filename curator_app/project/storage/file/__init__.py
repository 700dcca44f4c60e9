"""The project as a SQLite file, whatever its tables hold: connecting, locks, errors, backups."""
