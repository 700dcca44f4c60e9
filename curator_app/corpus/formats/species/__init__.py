"""The original files of two corpora of species, S800 and LINNAEUS."""
