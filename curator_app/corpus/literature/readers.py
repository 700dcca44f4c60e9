"""The readers of papers, in the order in which to ask them."""

from curator_app.corpus.literature import abstract_text, jats, medline, paper_table, pubmed_xml, ris
from curator_app.corpus.literature.pdf import reader as pdf

READERS = (pdf, pubmed_xml, jats, ris, medline, abstract_text, paper_table)
