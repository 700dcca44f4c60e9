"""The default method for a vocabulary of genes, where a name is short and its species is open."""
