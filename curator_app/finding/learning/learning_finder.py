"""The default finder, stage by stage."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial

from curator_app.corpus.model import Document
from curator_app.finding.broken_words import mended, with_words_mended
from curator_app.finding.chain import Chances
from curator_app.finding.finder import (
    LOWEST_SCORES,
    NO_CLASS,
    Finder,
    FinderSettings,
    ScoredSpan,
    without_overlaps,
)
from curator_app.finding.learning.combining import combined
from curator_app.finding.learning.evidence import class_evidence, ordinary_word_evidence
from curator_app.finding.learning.lessons import Lessons, Opening
from curator_app.finding.learning.names import NameOpinion
from curator_app.finding.learning.read_text import ReadText, read_text
from curator_app.finding.learning.rivals import (
    outside_rival_names,
    with_everyday_names,
    with_latin_names,
)
from curator_app.finding.learning.weights import (
    ANY_CLASS,
    WHOLE_DOCUMENT,
    Evidence,
    shipped_weights,
    weigh,
)
from curator_app.finding.learning.whole_document import document_evidence
from curator_app.finding.learning.word_features import word_features
from curator_app.finding.phrases import PhraseKey
from curator_app.finding.tagging.classes import choose_class, rows_of_class
from curator_app.finding.tagging.tagger import open_tagger
from curator_app.finding.words import WordRange
from curator_app.ontology import Ontology
from curator_app.progress import Progress, silent

_ODDS_IF_MARKED, _ODDS_IF_NEW = 2, 5


class LearningFinder(Finder):
    """Weighs the tagger and the names, then what corpora teach, then what a curator has done.

    A corpus is marked throughout, so it may overrule the first day. A curator's work adds finds
    freely, but takes one away only by a verdict on its own text, or by the `Veto`.
    """

    def __init__(
        self,
        ontology: Ontology,
        type: str,
        settings: FinderSettings,
        ranks: Iterable[str] = (),
        progress: Progress = silent,
    ) -> None:
        super().__init__(ontology, type, settings, ranks)
        self._tagger = open_tagger(settings.model)
        self.tagger_class = choose_class(self._tagger, ontology, type, settings.tagger_class)
        allowed = ontology.rank_mask(self.ranks)
        if allowed is None:
            allowed = rows_of_class(self._tagger, ontology, self.tagger_class, progress)
        self._names = NameOpinion(ontology, allowed, progress)
        self._corpus = Lessons(self._on_the_first_day, settings.sections)
        self._project = Lessons(self._before_curating, settings.sections)

    def remember(self, examples: Iterable[Document]) -> None:
        sides: dict[bool, list[Document]] = {False: [], True: []}
        for example in map(mended, examples):
            sides[any(mention.curation for mention in example.mentions)].append(example)
        self._corpus.remember(sides[False])
        self._project.remember(sides[True])

    def refit(self, progress: Progress = silent) -> None:
        # On its own training documents the tagger is always right, which a model must not learn.
        if self._corpus.refit(self.was_trained_on, progress):
            self._project.forget_openings()
        self._project.refit(self.was_trained_on, progress)

    @with_words_mended
    def find(self, documents: Iterable[Document]) -> Iterator[list[ScoredSpan]]:
        for document in documents:
            opening = self._before_curating(document)
            words = opening.text.words
            marked = [words.touching(span) for m in document.mentions for span in m.spans]
            finds = self._curated(opening, marked)
            yield [ScoredSpan(words.span(at), round(finds[at], 3)) for at in sorted(finds)]

    def was_trained_on(self, document: Document) -> bool:
        return self.tagger_class != NO_CLASS and self._tagger.has_seen(document.text)

    def read(self, document: Document) -> ReadText:
        """Split a document into words, and match the names in it."""
        return read_text(document, self.settings.sections, self._tagger, self._names)

    def evidence(self, text: ReadText) -> dict[WordRange, Evidence]:
        """What the tagger and the names say, before anything is learned."""
        if self.tagger_class == NO_CLASS:
            return ordinary_word_evidence(text, self._names)
        return class_evidence(text, self._names, self.tagger_class)

    def _on_the_first_day(self, document: Document) -> Opening:
        text = self.read(document)
        return self._opening(text, self._first_day(text), {})

    def _before_curating(self, document: Document) -> Opening:
        opening = self._on_the_first_day(document)
        chances = self._corpus.applied(opening)
        finds = self._likeliest(self._in_document(opening.text, chances))
        finds = with_everyday_names(opening.text, self._names, finds)
        return self._opening(opening.text, chances, finds)

    def _opening(self, text: ReadText, chances: Chances, finds: Chances) -> Opening:
        features = cache(partial(word_features, text, self._names, chances))
        return Opening(text, chances, features, finds)

    def _in_document(self, text: ReadText, chances: Chances) -> Chances:
        return weigh(document_evidence(text, chances), shipped_weights()[WHOLE_DOCUMENT])

    def _likeliest(self, chances: Chances) -> Chances:
        """Those that are likely enough, less the ones that overlap a likelier one."""
        lowest = LOWEST_SCORES[self.settings.lean]
        likely = sorted(
            (w for w in chances if chances[w] >= lowest), key=lambda w: (-chances[w], w)
        )
        length = max((last for _, last in likely), default=0)
        return {words: chances[words] for words in without_overlaps(likely, (), length)}

    def _curated(self, opening: Opening, marked: Sequence[WordRange]) -> Chances:
        """What a curator's work adds to the earlier finds, and the few that it takes from them."""
        text, tallies, veto = opening.text, self._project.tallies, self._project.veto
        if not self._project.examples:
            return combined(text, tallies, marked, opening.finds, {})
        learned = self._in_document(text, self._project.applied(opening))
        earlier = tallies.unrefused(text, opening.finds)
        proposed = {
            words: chance
            for words, chance in self._likeliest(tallies.unrefused(text, learned)).items()
            if words in earlier or chance >= self._least_to_add(text.phrase(words))
        }
        if veto:
            least = min(veto.least_chance, LOWEST_SCORES[self.settings.lean])
            judged = veto.chances(opening.features(), earlier)
            earlier = {w: c for w, c in judged.items() if c >= least or w in proposed}
        return combined(text, tallies, marked, earlier, proposed)

    def _least_to_add(self, phrase: PhraseKey) -> float:
        """What the tagger passed over takes better odds, the more so if it was never marked."""
        lowest = LOWEST_SCORES[self.settings.lean]
        if self.tagger_class == NO_CLASS:
            return lowest
        times = _ODDS_IF_MARKED if self._project.tallies.was_marked(phrase) else _ODDS_IF_NEW
        return times * lowest / (times * lowest + 1 - lowest)

    def _first_day(self, text: ReadText) -> Chances:
        weights = shipped_weights()
        its_own = self.settings.model is None or self.tagger_class == NO_CLASS
        name = self.tagger_class if its_own and self.tagger_class in weights else ANY_CLASS
        chances = weigh(self.evidence(text), weights[name])
        if self.tagger_class == "species":
            return with_latin_names(text, chances)
        return outside_rival_names(text, chances, self.tagger_class)
