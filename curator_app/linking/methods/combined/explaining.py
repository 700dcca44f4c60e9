"""An answer as proposals, each with a reason that a curator can check."""

from __future__ import annotations

from itertools import chain, islice

from curator_app.linking.method import Proposal
from curator_app.linking.methods.combined.answering import ChosenAnswer
from curator_app.linking.methods.combined.candidates import DocumentState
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
_CLOSE_SPELLING = 0.85
_WHOLE = 0.999


def proposals_of(
    ontology: Ontology, state: DocumentState, choice: ChosenAnswer, k: int
) -> list[Proposal]:
    """The answer, then the other candidates for the whole mention, best first."""
    whole = choice.whole
    places = [(whole, place) for place in range(len(whole.order))]
    unsplit = [(part, 0) for part in choice.parts]
    listed: dict[int, tuple[ScoredCandidates, int]] = {}
    for scored, place in chain(choice.picks, places[:2], unsplit, places[2:]):
        listed.setdefault(scored.row(place), (scored, place))
    proposals = []
    for row, (scored, place) in islice(listed.items(), k):
        name = ontology.names[scored.candidates.best_names[scored.order[place]]]
        source, reason = _why(ontology, state, scored, place, name)
        written, text = whole.candidates.query.written, scored.candidates.query.text
        if scored is not whole:
            reason = f"for the part “{text}”: {reason}"
        elif whole.feature("text_was_expanded"):
            reason = f"{written} = “{text}”, {reason}"
        chance = round(scored.chance(place), 4)
        label = ontology.label_of(row)
        proposals.append(Proposal(ontology.ids[row], label, name, chance, source, reason))
    return proposals


def _why(
    ontology: Ontology, state: DocumentState, scored: ScoredCandidates, place: int, name: str
) -> tuple[str, str]:
    """The stage to credit, and the plainest of the evidence."""
    candidates, at, row = scored.candidates, scored.order[place], scored.row(place)
    verdicts = state.decisions.verdicts(candidates.query.key)
    chosen = sum(row in answer for each in verdicts for answer in each.answers.values())
    rejected = sum(each.rejected[row] for each in verdicts)
    if chosen or rejected:
        counts = (("chose", chosen), ("rejected", rejected))
        said = (f"{verb} this {_times(count)}" for verb, count in counts if count)
        return "decisions" if chosen else candidates.sources[at], f"you {' and '.join(said)}"

    def has(feature: str, least: float = _WHOLE) -> bool:
        return scored.feature(feature, place) >= least

    if has("exact") or has("same_unspaced"):
        return "exact name", _KINDS.get(ontology.name_kinds[candidates.best_names[at]], "a synonym")
    if has("binomial"):
        return "genus initial", f"may be short for “{name}”"
    alike = next((each for each in candidates.neighbours if row in each.shares), None)
    if alike and alike.likeness > max(0.4, scored.feature("overall", place)):
        return "decisions", f"you chose this for “{alike.phrase.text}”"
    if has("name_said"):
        return "part of the text", f"the mention holds the name “{name}”"
    if has("document_elsewhere", 0.5):
        place_said = "the mention beside it" if has("document_beside", 0.5) else "another mention"
        return "document", f"{place_said} in this document names it"
    if has("few_edits", _CLOSE_SPELLING):
        return "spelling", f"spelt like “{name}”"
    if has("words", 0.3):
        return candidates.sources[at], f"shares words with “{name}”"
    return candidates.sources[at], {
        "hierarchy": "a parent of a closer match",
        "decisions": "you chose this for a similar text",
        "document": "another mention in this document may name it",
        "embedding": f"close in meaning to “{name}”",
        "head word's embedding": f"close in meaning to “{name}”",
    }.get(candidates.sources[at], f"somewhat like “{name}”")


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")
