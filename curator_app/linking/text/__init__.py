"""What a mention's words say, before any ontology is consulted."""
