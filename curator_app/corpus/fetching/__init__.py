"""Papers by their ids or by a query, from PubMed, Europe PMC and PubTator3."""
