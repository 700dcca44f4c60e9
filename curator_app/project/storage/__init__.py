"""The project file: its schema, migrations, backups and checks. All SQL is here."""
