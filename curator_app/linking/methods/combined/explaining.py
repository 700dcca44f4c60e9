"""An answer as proposals, each with a reason that a curator can check."""

from __future__ import annotations

from itertools import chain, islice

from curator_app.linking.method import Proposal
from curator_app.linking.methods.combined.answering import ChosenAnswer
from curator_app.linking.methods.combined.candidates import DocumentToRank
from curator_app.linking.methods.combined.scoring import ScoredCandidates
from curator_app.ontology import Ontology
from curator_app.ontology.concept import NameKind

_KINDS = {
    NameKind.LABEL: "its name",
    NameKind.COMMON: "a common name",
    NameKind.ACRONYM: "an acronym",
    NameKind.RELATED: "a related name",
    NameKind.BROAD: "a broader name",
    NameKind.NARROW: "a narrower name",
    NameKind.MISSPELLING: "a known misspelling",
}
_CLOSE_SPELLING, _CLOSE_MEANING = 0.85, 0.55
_WHOLE = 0.999


def proposals_of(
    ontology: Ontology, state: DocumentToRank, choice: ChosenAnswer, k: int
) -> list[Proposal]:
    """The answer, then the other candidates for the whole mention, best first."""
    whole = choice.whole
    places = [(whole, place) for place in range(min(len(whole.order), k))]
    unsplit = [(part, 0) for part in choice.parts]
    listed: dict[int, tuple[ScoredCandidates, int]] = {}
    for scored, place in chain(choice.picks, places[:2], unsplit, places[2:]):
        listed.setdefault(scored.row(place), (scored, place))
    proposals = []
    expanded = whole.feature("text_was_expanded")
    for row, (scored, place) in islice(listed.items(), k):
        name = ontology.names[scored.candidates.best_names[scored.order[place]]]
        source, reason = _why(ontology, state, scored, place, name)
        written, text = whole.candidates.query.written, scored.candidates.query.text
        if scored is not whole:
            reason = f"for the part “{text}”: {reason}"
        elif expanded and row not in whole.candidates.query.stated:
            reason = f"{written} = “{text}”, {reason}"
        chance = round(scored.chance(place), 4)
        label = ontology.label_of(row)
        proposals.append(Proposal(ontology.ids[row], label, name, chance, source, reason))
    return proposals


def _why(
    ontology: Ontology, state: DocumentToRank, scored: ScoredCandidates, place: int, name: str
) -> tuple[str, str]:
    """The stage to credit, and the plainest of the evidence."""
    candidates, at, row = scored.candidates, scored.order[place], scored.row(place)
    source = candidates.sources[at]
    chosen, rejected = scored.chosen[row], scored.rejected[row]
    if chosen or rejected:
        counts = (("chose", chosen), ("rejected", rejected))
        said = (f"{verb} this {_times(count)}" for verb, count in counts if count)
        return "decisions" if chosen else source, f"you {' and '.join(said)}"
    if row in candidates.query.stated:
        return "exact name", candidates.query.stated[row]

    def has(feature: str, least: float = _WHOLE) -> bool:
        return scored.feature(feature, place) >= least

    if has("same_unspaced") or (has("exact") and has("same_words")):
        return "exact name", _KINDS.get(ontology.name_kinds[candidates.best_names[at]], "a synonym")
    if has("exact"):
        return "exact name", f"another form of “{name}”"
    if has("binomial") or has("initials"):
        return "genus initial" if has("binomial") else "initials", f"may be short for “{name}”"
    if has("noun"):
        return "noun", f"may be the adjective of “{name}”"
    if alike := scored.precedent(place):
        return "decisions", f"you chose this for “{alike.phrase.text}”"
    if has("written_share", 0.01):
        return "decisions", f"you chose this for “{candidates.query.written}” elsewhere"
    if source == "decisions":  # it came with a decided text that is not similar
        source = "weak match"
    if has("contradicts"):
        return source, f"like “{name}”, which may say the opposite"
    if has("name_said"):
        return "part of the text", f"the mention holds the name “{name}”"
    if has("document_elsewhere", 0.9):
        place_said = "the mention beside it" if has("document_beside", 0.9) else "another mention"
        return "document", f"{place_said} in this document names it"
    if has("few_edits", _CLOSE_SPELLING):
        return "spelling", f"spelt like “{name}”"
    if has("text_said", 0.3):
        return source, f"shares words with “{name}”"
    if has("text_met", _CLOSE_MEANING):
        return source, f"close in meaning to “{name}”"
    return source, {
        "hierarchy": "a parent of another match",
        "document": "another mention in this document may name it",
    }.get(source, f"only a little like “{name}”")


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")
