"""brat and BioNLP-ST: a text file, and annotation files beside it."""
