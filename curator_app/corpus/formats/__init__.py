"""One module for each format. A reader has `recognises` and `read`; a writer has `write`."""
