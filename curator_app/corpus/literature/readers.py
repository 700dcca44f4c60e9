"""The readers of papers, in the order in which to ask them."""

from curator_app.corpus.literature import (
    abstract_text,
    id_list,
    jats,
    medline,
    paper_table,
    pubmed_xml,
    ris,
    unread_lists,
)
from curator_app.corpus.literature.pdf import reader as pdf

READERS = (pdf, pubmed_xml, jats, ris, medline, abstract_text, unread_lists, id_list, paper_table)
