"""The original LINNAEUS: tags.tsv and a folder of texts."""

from __future__ import annotations

import re
from collections.abc import Iterator

from curator_app.corpus.claims import Claim
from curator_app.corpus.inputs import Inputs
from curator_app.corpus.mention_lists import Listed, documents_of
from curator_app.corpus.model import Document
from curator_app.files.sources import Source
from curator_app.files.text import decode, excerpt, numbered_lines

# Taxa, document, start, end, text, and a code for the kind of name.
_ROW = re.compile(r"(species:ncbi:[^\t]+)\t([^\t]+)\t([0-9]{1,15})\t([0-9]{1,15})\t([^\t]+)(.*)")
_FIRST_ROW = re.compile(r"(?:^|[\r\n])species:ncbi:[^\t]+\t[^\t]+\t[0-9]+\t[0-9]+\t")


def recognises(source: Source, head: str, inputs: Inputs) -> bool:
    return bool(_FIRST_ROW.search(head))


def read(source: Source, inputs: Inputs) -> Iterator[Document]:
    listed = []
    for number, line in numbered_lines(decode(source.read_bytes())):
        if match := _ROW.fullmatch(line):
            taxa, document, start, end, quote, _ = match.groups()
            ids = [taxon.strip() for taxon in taxa.split("|")]
            claim = Claim([(int(start), int(end))], quote, "Species", source.name, number, ids)
            listed.append(Listed(document.strip(), claim))
        elif not line.lower().startswith(("#", "species id")):
            problem = f"set aside {excerpt(line)}: it is not taxon, document, start, end and text"
            inputs.notices.set_aside(problem, source, number)
    return documents_of(listed, source, inputs, expects_texts=True)
