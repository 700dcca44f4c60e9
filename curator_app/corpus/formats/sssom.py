"""SSSOM, the Simple Standard for Sharing Ontological Mappings, as a table of texts and concepts."""

from __future__ import annotations

import csv
import json
import re
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, get_args
from urllib.parse import quote, unquote

from curator_app.corpus.identifiers import parse_match
from curator_app.corpus.inputs import Inputs, name_parts
from curator_app.corpus.model import Curation, Document, Match, Mention
from curator_app.corpus.spans.anchoring import DEFAULT_TYPE
from curator_app.errors import InputError
from curator_app.files.separated import guarded
from curator_app.files.sources import Source
from curator_app.files.sssom import COLUMNS, is_sssom, without_metadata
from curator_app.files.tables import Row, read_table
from curator_app.files.text import counted, excerpt

KEY = "sssom"
NO_TERM_FOUND = "sssom:NoTermFound"

_HEADER = (
    "subject_label", "subject_type", "subject_category", "predicate_id", "predicate_modifier",
    "object_id", "object_label", "mapping_justification", "author_label", "mapping_date",
    "object_source", "object_source_version", "mapping_tool", "subject_id", "comment",
)  # fmt: skip
_NO_TERM = ("sssom:notermfound", "sssom:nomapping")
_OTHER_PREDICATES: dict[str, Match] = {
    "owl:equivalentclass": "exact",
    "owl:sameas": "exact",
    "rdfs:subclassof": "broad",
    "oboinowl:hasdbxref": "related",
}
_BARE_IDS = "urn:curator:ids:"
_ONTOLOGIES = "urn:curator:ontology:"
_UNSETTLED = "Unsettled: "
_PART = "Holds together with this text's other such rows. Match of its own part: "
_TEXTS = "urn:curator:text:"
_SETS = "https://w3id.org/sssom/mappings/"
"""Where sssom-py puts a set that has no address. It cannot read an id that is a URN."""
_OBO = "http://purl.obolibrary.org/obo/"
_ADDRESSES = {
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "semapv": "https://w3id.org/semapv/vocab/",
    "sssom": "https://w3id.org/sssom/",
    "MESH": "http://id.nlm.nih.gov/mesh/",
    "OMIM": "https://omim.org/entry/",
    "EFO": "http://www.ebi.ac.uk/efo/EFO_",
    "Orphanet": "http://www.orpha.net/ORDO/Orphanet_",
    "NCBIGene": "http://identifiers.org/ncbigene/",
    "NEW": "urn:curator:requested-term:",
    "CVCL": "https://www.cellosaurus.org/CVCL_",
}
_CURIE = re.compile(r"([A-Za-z_][\w.-]*):(?!//)(\S+)", re.ASCII)
_ADDRESS = re.compile(r"(https?://\S*[/#])([^/#\s]+)")
_MADE_UP = re.compile(r"\.id_*$")
_PREFIX_LINE = re.compile(r'([\w.-]+)"*: +"*((?:urn|https?):[^\s"]+)')


class TextMapping(NamedTuple):
    """One row: a text of some type, and a concept that it is or is not."""

    text: str
    type: str
    concept: str
    """Empty where the ontology has no term for the text."""
    label: str
    match: Match
    negated: bool
    justification: str
    """A term of SEMAPV, less its prefix."""
    authors: Sequence[str]
    date: str
    ontology: str
    version: str
    unsettled: str = ""
    is_part: bool = False
    """The concept stands for only a part of the text, so it is related to the whole at most."""


def recognises(source: Source, head: str, inputs: Inputs) -> bool:
    return is_sssom(source)


def read(source: Source, inputs: Inputs) -> Iterable[Document]:
    """A document for each subject's label. Its concepts are those that match it best."""
    table, metadata = without_metadata(source)
    addresses = dict(_PREFIX_LINE.findall(metadata))
    above = len(metadata.splitlines())
    subjects: dict[tuple[str, str], list[Row]] = {}
    unnamed = []
    for row in read_table(table, COLUMNS, ("predicate_id", "object_id"), inputs.notices):
        if not (row["subject_label"] and row["object_id"]):
            unnamed.append(row)
        elif row["comment"].startswith(_UNSETTLED):
            inputs.notices.set_aside("set aside an unsettled mapping", source, above + row.line)
        elif _match(row) is None:
            problem = f"set aside a mapping by {excerpt(row['predicate_id'])}, which is no match"
            inputs.notices.set_aside(problem, source, above + row.line)
        elif (modifier := row["predicate_modifier"]).lower() not in ("", "not"):
            problem = f"set aside a mapping with the unknown modifier {excerpt(modifier)}"
            inputs.notices.set_aside(problem, source, above + row.line)
        else:
            text = " ".join(row["subject_label"].split())
            subjects.setdefault((text, row["subject_category"] or DEFAULT_TYPE), []).append(row)
    if not subjects:
        raise InputError(source, "has no mapping with a subject_label, so it has no text to read.")
    if unnamed:
        problem = f"set aside {counted(len(unnamed), 'mapping')} with no subject_label or object_id"
        inputs.notices.set_aside(problem, source, above + unnamed[0].line)
    stem = name_parts(source)[1].removesuffix(".sssom")
    for number, ((text, type), rows) in enumerate(subjects.items(), 1):
        mention = _mention(text, type, rows, addresses)
        yield Document(f"{stem}-{number}", text, (mention,), source.location, cells={"text": text})


def with_type(document: Document, type: str) -> Document:
    """Most SSSOM files name no type, so their mappings serve whichever one is asked for."""
    mentions = document.mentions
    if len(mentions) != 1 or KEY not in mentions[0].extras or mentions[0].type != DEFAULT_TYPE:
        return document
    return replace(document, mentions=(replace(mentions[0], type=type),))


def _match(row: Row) -> Match | None:
    if row["comment"].startswith(_PART):
        return parse_match(row["comment"].removeprefix(_PART))
    predicate = row["predicate_id"].lower()
    return _OTHER_PREDICATES.get(predicate) or parse_match(re.split("[#:]", predicate)[-1])


def _id(curie: str, addresses: Mapping[str, str]) -> str:
    """As the ontology spells it, where writing had to make up the prefix."""
    prefix, _, local = curie.partition(":")
    if not _MADE_UP.search(prefix) or prefix not in addresses:
        return curie
    return unquote(local) if addresses[prefix].startswith(_BARE_IDS) else addresses[prefix] + local


def _mention(text: str, type: str, rows: Sequence[Row], addresses: Mapping[str, str]) -> Mention:
    by_match: dict[Match | None, dict[str, str]] = {}
    rejected, no_term = [], False
    for row in rows:
        id = _id(row["object_id"], addresses)
        if row["predicate_modifier"].lower() == "not":
            rejected.append(id)
        elif id.lower() in _NO_TERM:
            no_term = True
        else:
            by_match.setdefault(_match(row), {})[id] = row["object_label"]
    parts = [row for row in rows if row["comment"].startswith(_PART)]
    # A text that also has an answer of one concept was decided in two ways.
    together = bool(parts) and len(parts) == sum(map(len, by_match.values()))
    if together:
        by_match = {
            _match(parts[0]): {id: label for ids in by_match.values() for id, label in ids.items()}
        }
    best = next((match for match in get_args(Match) if match in by_match), None)
    concepts = by_match.get(best, {})
    reasons = {row["mapping_justification"] for row in rows if _match(row) == best}
    how = "bulk" if "semapv:CompositeMatching" in reasons else ""
    curation = Curation("accepted", tuple(concepts.values()), how=how, match=best) if best else None
    wrong = tuple(dict.fromkeys(id for id in rejected if id not in concepts))
    spans = ((0, len(text)),)
    no_concept = no_term and not concepts
    return Mention(
        spans,
        text,
        type,
        tuple(concepts),
        no_concept,
        wrong,
        curation,
        {KEY: {"together": True} if together else {}},
    )


def write_mappings(path: Path, mappings: Sequence[TextMapping], title: str) -> None:
    """As TSV under a block of metadata. No text in it can run as a formula. Not atomic."""
    prefixes = _Prefixes()
    rows = [[guarded(cell) for cell in _cells(mapping, prefixes)] for mapping in mappings]
    with path.open("w", encoding="utf-8", newline="") as stream:
        stream.writelines(f"#{line}\n" for line in _metadata(prefixes.addresses, title, rows))
        writer = csv.writer(stream, "excel-tab", lineterminator="\n")
        writer.writerow(_HEADER)
        # Readers take an unquoted line that begins with "#" for metadata.
        quoting = csv.writer(stream, "excel-tab", lineterminator="\n", quoting=csv.QUOTE_ALL)
        for row in rows:
            (quoting if "#" in "".join(row) else writer).writerow(row)


def _cells(mapping: TextMapping, prefixes: _Prefixes) -> list[str]:
    concept, ontology = mapping.concept, mapping.ontology
    return [
        " ".join(mapping.text.split()),
        "rdfs literal",
        mapping.type,
        f"skos:{'related' if mapping.is_part else mapping.match}Match",
        "Not" if mapping.negated else "",
        prefixes.curie(concept, ontology) if concept else NO_TERM_FOUND,
        mapping.label,
        f"semapv:{mapping.justification}",
        "|".join(re.sub(r"[\\|]", r"\\\g<0>", author) for author in mapping.authors),
        mapping.date,
        prefixes.source(ontology) if ontology else "",
        mapping.version,
        "Curator",
        prefixes.subject(mapping.text, mapping.type),
        (mapping.unsettled and f"{_UNSETTLED}{mapping.unsettled}")
        or f"{_PART}{mapping.match}" * mapping.is_part,
    ]


def _metadata(addresses: Mapping[str, str], title: str, rows: object) -> Iterator[str]:
    """YAML, in which a JSON string is a string too."""
    yield "curie_map:"
    for prefix, address in sorted(addresses.items()):
        yield f"  {json.dumps(prefix)}: {json.dumps(address)}"
    yield f"mapping_set_id: {_SETS}{uuid.uuid5(uuid.NAMESPACE_URL, json.dumps(rows))}"
    yield f"mapping_set_title: {json.dumps(title)}"
    yield "license: https://w3id.org/sssom/license/unspecified"


class _Prefixes:
    """Spells ids as CURIEs, and keeps the address of each prefix that it has used."""

    def __init__(self) -> None:
        self.addresses = {name: _ADDRESSES[name] for name in ("skos", "semapv", "sssom")}

    def curie(self, id: str, ontology: str) -> str:
        if parts := _CURIE.fullmatch(id):
            known = _ADDRESSES.get(parts[1]) or _ADDRESSES.get(parts[1].upper())
            self.addresses.setdefault(parts[1], known or f"{_OBO}{parts[1]}_")
            return id
        name = _as_prefix(ontology)
        if parts := _ADDRESS.fullmatch(id):
            return f"{self._prefix(f'{name}.id', parts[1])}:{parts[2]}"
        return f"{self._prefix(f'{name}.id', f'{_BARE_IDS}{name}:')}:{quote(id, safe='')}"

    def subject(self, text: str, type: str) -> str:
        """A literal needs no id, but `sssom convert` drops a row that has none."""
        digest = uuid.uuid5(uuid.NAMESPACE_URL, json.dumps([type, text])).hex
        return f"{self._prefix('curator.text', _TEXTS)}:{digest}"

    def source(self, ontology: str) -> str:
        return f"{self._prefix('ontology', _ONTOLOGIES)}:{_as_prefix(ontology)}"

    def _prefix(self, name: str, address: str) -> str:
        while self.addresses.setdefault(name, address) != address:
            name += "_"
        return name


def _as_prefix(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+|^(?=\d)", "_", name).rstrip("_") or "vocabulary"
