"""A text's candidate genes, with the evidence on which gene it is and on whose."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from curator_app.linking.arrays import Floats
from curator_app.linking.methods.genes.decisions import Precedents
from curator_app.linking.methods.genes.lookup import KINDS_OF_MATCH, GeneLookup
from curator_app.linking.methods.genes.paper import Paper, Place
from curator_app.linking.methods.genes.usage import Usage
from curator_app.linking.text.abbreviations import looks_abbreviated
from curator_app.linking.text.gene_symbols import (
    bare_forms,
    key_of,
    prefix_taxa,
    symbol_style,
    symbols_of_date,
)
from curator_app.ontology.organisms import HUMAN

MOUSE = 10090
_FORMS = ("written", "bare", "long", "short", "inner", "member")
_NAME_SIGNS = (
    *(f"{form} {kind}" for form in _FORMS for kind in KINDS_OF_MATCH),
    *("same letters", "same case", "same case symbol", "like words", "like spelling"),
    *("described", "names"),
)
_NAME_COLUMN = {sign: at for at, sign in enumerate(_NAME_SIGNS)}
_MOST_FAMILIES = 25
_PLACEHOLDER = re.compile(r"(LOC|Gm|CG|si:|zgc:|wu:)\S*\d.*|.*Rik|.*\d-ps\d*")
_DATE = "a spreadsheet turns {} into this date"


@dataclass(frozen=True)
class GeneCandidates:
    """The genes that one text may name, before its species is considered."""

    text: str
    rows: list[int]
    features: Floats
    matched: dict[int, tuple[str, str]]
    """By row, its nearest name, and the form of the text that found it."""


def find_candidates(
    lookup: GeneLookup, usage: Usage, paper: Paper, text: str, precedents: Precedents
) -> GeneCandidates | None:
    """None if nothing resembles the text."""
    signs: dict[int, Floats] = defaultdict(lambda: np.zeros(len(_NAME_SIGNS), np.float32))
    matched: dict[int, tuple[str, str]] = {}
    forms = _forms(paper, text)
    for form, spellings in forms.items():
        for spelling in spellings:
            for row, name, kind in lookup.matches(spelling):
                signs[row][_NAME_COLUMN[f"{form} {kind}"]] = 1
                matched.setdefault(row, (name, form))
                if form in ("written", "bare") and _letters(name) == _letters(spelling):
                    signs[row][_NAME_COLUMN["same letters"]] = 1
                if form in ("written", "bare") and name == spelling:
                    signs[row][_NAME_COLUMN["same case" + " symbol" * (kind == "symbol")]] = 1
    fullest = (forms["long"] or [text])[0]
    searches = {"like words": lookup.by_words(fullest)} if " " in fullest or not signs else {}
    if not any(form not in ("inner", "member") for _, form in matched.values()):
        searches["like spelling"] = lookup.by_spelling(fullest)
    for sign, found in searches.items():
        for row, name, cosine in found:
            signs[row][_NAME_COLUMN[sign]] = max(signs[row][_NAME_COLUMN[sign]], cosine)
            matched.setdefault(row, (name, sign))
    decided = [row for v in (*precedents.here, *precedents.elsewhere) for row in v.rows]
    meant = Counter[str]()
    for spelling in dict.fromkeys(map(key_of, (text, *forms["bare"], *forms["long"]))):
        meant |= usage.meanings(spelling)
    usual = [row for symbol, _ in meant.most_common(4) for row in lookup.with_symbol(symbol)]
    pooled = lookup.families[[*decided, *usual, *signs]].tolist()
    families = list(dict.fromkeys(pooled))[:_MOST_FAMILIES]
    if not families:
        return None
    rows, blocks = [], []
    common = _text_signs(text, forms, matched.values())
    votes = {(v.paper, int(lookup.families[row])) for v in precedents.elsewhere for row in v.rows}
    papers, chosen = len({paper for paper, _ in votes}), Counter(family for _, family in votes)
    for family in families:
        members = lookup.family_rows(family) or [family]
        for row in members:
            words, names = lookup.name_stems(row), lookup.ontology.name_starts[row : row + 2]
            signs[row][_NAME_COLUMN["described"]] = len(words & paper.words) / (len(words) + 1)
            signs[row][_NAME_COLUMN["names"]] = math.log(names[1] - names[0]) / 3
        own = np.array([signs[row] for row in members])
        symbol = key_of(lookup.ontology.label_of(family))
        shared = [
            math.log1p(usage.fame[symbol]) / 3,
            meant[symbol] / (meant.total() + 1),
            (meant.total() - meant[symbol]) / (meant.total() + 1),
            *own.max(axis=0),
            math.log(len(members)) / 2,
            min(len(paper.named_by.get(family, set()) - {key_of(text)}), 2) / 2,
            bool(_PLACEHOLDER.fullmatch(lookup.ontology.label_of(family))),
            chosen[family] / (papers + 1),
            (papers - chosen[family]) / (papers + 1),
            *common,
        ]
        rows += members
        blocks.append(np.hstack([own, np.tile(np.array(shared, np.float32), (len(members), 1))]))
    return GeneCandidates(text, rows, np.vstack(blocks), matched)


def features_at(
    lookup: GeneLookup, paper: Paper, found: GeneCandidates, place: Place, precedents: Precedents
) -> Floats:
    """The candidates' own features, and those of their species at one place in the paper."""
    taxa = lookup.ontology.gene_taxa[found.rows].tolist()
    by_taxon = {
        taxon: _species_signs(lookup, paper, found.text, place, precedents, taxon)
        for taxon in set(taxa)
    }
    return np.hstack([found.features, np.array([by_taxon[taxon] for taxon in taxa], np.float32)])


def why_named(found: GeneCandidates, paper: Paper, row: int) -> tuple[str, str, str]:
    """The name that came nearest, the stage to credit, and the reason in words."""
    if row not in found.matched:
        return "", "usage", "a gene that such a name may stand for"
    name, form = found.matched[row]
    if form == "written" and key_of(name) != key_of(found.text) and symbols_of_date(found.text):
        return name, "date", _DATE.format(name)
    return (name,) + {
        "written": ("exact name", f"named “{name}”"),
        "bare": ("exact name", f"a form of “{name}”"),
        "long": ("document", f"{found.text} = “{paper.long_form(found.text)}”"),
        "short": ("document", f"the document shortens it to “{name}”"),
        "inner": ("part of the text", f"the mention holds “{name}”"),
        "member": ("spelling", f"may be short for “{name}”"),
        "like words": ("words", f"shares words with “{name}”"),
        "like spelling": ("spelling", f"spelt like “{name}”"),
    }[form]


def _forms(paper: Paper, text: str) -> dict[str, list[str]]:
    long, short = paper.long_form(text), paper.short_form(text)
    words = re.split(r"[\s/(),:]+|-(?=[A-Za-z]{3})", text)[:8]
    return {
        "written": [*(() if paper.in_prose else symbols_of_date(text)), text],
        "bare": bare_forms(text),
        "long": [long, *bare_forms(long)] if long else [],
        "short": [short] if short else [],
        "inner": [word for word in words if words[1:] and word[2:] and looks_abbreviated(word)],
        "member": [f"{text.removesuffix('s')} {first}" for first in ("1", "alpha")],
    }


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _text_signs(
    text: str, forms: dict[str, list[str]], matched: Iterable[tuple[str, str]]
) -> list[float]:
    found = Counter(form for _, form in matched)
    return [
        *(min(found[form], 12) ** 0.5 / 3 for form in _FORMS),
        bool(forms["long"]),
        min(len(key_of(text)), 12) / 12,
        min(text.count(" "), 4) / 4,
        any(map(str.isdigit, text)),
        text.endswith("s"),
    ]


def _species_signs(
    lookup: GeneLookup, paper: Paper, text: str, place: Place, precedents: Precedents, taxon: int
) -> list[float]:
    """Each clue as whether it speaks for this organism, and whether for another."""
    organism, clues = lookup.ontology.organisms[taxon], paper.clues
    counts, plain = clues.counts, Counter(clue.taxon for clue in clues.clues if clue.plain)
    first_sentence = clues.within(*clues.sentence_of(0)) if counts else ()
    pointers = (
        {place.attached},
        {place.last_named},
        place.in_sentence,
        paper.attached.get(key_of(text), set()),
        prefix_taxa(text),
        {clues.main},
        {clue.taxon for clue in first_sentence},
        counts.keys(),
        plain.keys(),
        precedents.paper_taxa.keys(),
    )
    style = symbol_style(text)
    signs = [
        *(taxon in taxa for taxa in pointers),
        *(any(other not in (0, taxon) for other in taxa) for taxa in pointers),
        *(c[taxon] / (c.total() + 1) for c in (counts, plain, precedents.paper_taxa)),
        math.log1p(counts[taxon]) / 3,
        taxon == HUMAN,
        taxon == MOUSE,
        style == organism.symbol_style,
        *(style == kind for kind in ("ABC1", "Abc1", "abc1")),
        paper.styles[organism.symbol_style] / (paper.styles.total() + 1),
        paper.spellings[taxon] / (paper.text_count + 1),
        not paper.in_prose,
    ]
    is_alone = len(lookup.ontology.organisms) == 1
    return [*(np.zeros(len(signs)) if is_alone else signs), is_alone]
