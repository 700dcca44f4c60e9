"""Papers as curators have them: reading lists, full texts and PDFs, and fetching them by id."""
