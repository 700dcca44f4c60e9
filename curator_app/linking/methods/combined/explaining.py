"""An answer as proposals, each with a reason that a curator can check."""

from __future__ import annotations

from itertools import chain, islice

from curator_app.linking.method import BROADER, Proposal, Ranking
from curator_app.linking.methods.combined.answering import ChosenAnswer, confidence, is_broader
from curator_app.linking.methods.combined.evidence.names import WHOLE
from curator_app.linking.methods.combined.pooling import Stage
from curator_app.linking.methods.combined.ranker.model import RankerModel
from curator_app.linking.methods.combined.scoring import ScoredCandidates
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
_SOURCES = [stage.title for stage in Stage]


def ranking_of(model: RankerModel, choice: ChosenAnswer, k: int) -> Ranking:
    """The answer, then the other candidates for the whole mention. Only these k get a reason."""
    whole = choice.whole
    ontology, query = whole.candidates.ontology, whole.candidates.query
    places = [(whole, place) for place in range(min(len(whole.order), k))]
    unsplit = [(part, 0) for part in choice.parts]
    listed: dict[int, tuple[ScoredCandidates, int]] = {}
    for scored, place in chain(choice.picks, places[:2], unsplit, places[2:]):
        listed.setdefault(scored.row(place), (scored, place))
    proposals: list[Proposal] = []
    for row, (scored, place) in islice(listed.items(), k):
        name = scored.best_name(place)
        source, reason = _why(scored, place, name)
        if not proposals and is_broader(model, choice):
            source, reason = BROADER, f"broader than the mention; {reason}"
        if scored is not whole:
            reason = f"for the part “{scored.candidates.query.text}”: {reason}"
        elif query.key != query.written_key and row not in query.stated:
            reason = f"{query.written} = “{query.text}”, {reason}"
        label, chance = ontology.label_of(row), round(scored.chances[place], 4)
        proposals.append(Proposal(ontology.ids[row], label, name, chance, source, reason))
    answer = tuple(ontology.ids[row] for row in choice.answer)
    sureness = round(confidence(model, choice), 4)
    return Ranking(tuple(proposals), answer, sureness, model.calibrated_on)


def _why(scored: ScoredCandidates, place: int, name: str) -> tuple[str, str]:
    """The stage to credit, and the plainest of the evidence."""
    candidates, at = scored.candidates, scored.order[place]
    row, source = candidates.rows[at], _SOURCES[candidates.stages[at]]
    if row in scored.chosen or row in scored.rejected:
        chosen, rejected = scored.chosen[row], scored.rejected[row]
        counts = (("chose", chosen), ("rejected", rejected))
        said = (f"{verb} this {_times(count)}" for verb, count in counts if count)
        return "decisions" if chosen else source, f"you {' and '.join(said)}"
    if row in candidates.query.stated:
        return "exact name", candidates.query.stated[row]

    features, columns = candidates.features[at].data, candidates.columns

    def has(feature: str, least: float = WHOLE) -> bool:
        return bool(features[columns[feature]] >= least)

    if has("document_gloss", 0.01):
        return "document", f"the document gives “{candidates.ontology.label_of(row)}” beside it"
    if has("same_unspaced") or (has("exact") and has("same_words")):
        kind = candidates.ontology.name_kinds[candidates.best_names[at]]
        return "exact name", _KINDS.get(kind, "a synonym")
    if has("exact"):
        return "exact name", f"another form of “{name}”"
    if has("binomial") or has("initials"):
        return "genus initial" if has("binomial") else "initials", f"may be short for “{name}”"
    if has("noun"):
        return "noun", f"may be the adjective of “{name}”"
    if candidates.neighbours and (alike := scored.precedent(place)):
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
