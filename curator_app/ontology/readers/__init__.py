"""One module per ontology format. Each has `read(source, draft, progress)`."""
