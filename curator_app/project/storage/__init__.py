"""The project file. All SQL is here.

`store` opens a project. `file/` is SQLite itself, `schema/` makes and migrates the tables, and
`recovery/` saves the work when the file is harmed. The other modules each read and write one table,
or one kind of record.
"""
