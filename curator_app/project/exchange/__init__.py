"""Into and out of a project: import, export, tables of decisions and merging."""
