"""How well each candidate's names fit its text."""

from __future__ import annotations

import numpy as np

from curator_app.linking.arrays import Flags, Floats, Groups, Ints, gather, run_starts
from curator_app.linking.methods.combined.evidence import Evidence
from curator_app.linking.methods.combined.pooling import Pool, Stage

WHOLE = 0.999
_FOUND_BY = {
    "exact": Stage.EXACT_NAME,
    "binomial": Stage.GENUS_INITIAL,
    "initials": Stage.INITIALS,
    "inner_initials": Stage.INITIALS_OF_A_PART,
    "noun": Stage.NOUN,
}


class NameMatches:
    """Compares the words of all of a candidate's names, and the rest of its likeliest few.

    Those are its label, the names that a search found, and those that share the most words.
    """

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        ontology, index, batch = pool.retriever.ontology, pool.retriever.names, pool.batch
        names, begins = gather(ontology.name_starts, pool.rows)
        every = Groups(np.diff(begins, append=len(names)))
        texts = every.repeat(pool.texts)
        shared = index.words.shared(batch.term_sets, texts, names)
        text_said = shared / batch.term_sets.totals()[texts]
        name_said = shared / index.words.norms[names] ** 2
        hits = begins[pool.hit_candidates] + pool.hit_names
        hits -= ontology.name_starts[pool.rows[pool.hit_candidates]]
        kept = np.zeros(len(names), bool)
        kept[hits] = kept[begins] = kept[every.argmax(text_said * name_said)] = True
        kept[every.argmax((name_said > WHOLE) * text_said)] = True
        kept[every.argmax(text_said)] = True
        self._hits = (np.cumsum(kept) - 1)[hits]
        self._groups = groups = Groups(every.sum(kept.astype(np.intp)))
        self._names, self._texts = names, texts = names[kept], texts[kept]
        self._text_said, self._name_said = text_said[kept], name_said[kept]
        self._words = np.sqrt(self._text_said * self._name_said)
        shared = index.trigrams.shared(batch.trigrams, texts, names)
        self._text_spelt = shared / batch.trigrams.totals()[texts]
        self._name_spelt = shared / index.trigrams.norms[names] ** 2
        self._spelling = np.sqrt(self._text_spelt * self._name_spelt)
        head_terms = np.append(batch.terms, -2)[batch.words.firsts + batch.heads]
        self._same_head = index.head_terms[names] == head_terms[texts]
        self._meaning, self._core_meaning, self._head_meaning = self._cosines()
        self._overall = (self._spelling + self._words + self._meaning) / 3
        self._found = {kind: self._found_by(stage) for kind, stage in _FOUND_BY.items()}
        self._chosen = groups.argmax(self._fitness())
        self.best_names: Ints = names[self._chosen]
        said = index.words.shared(batch.term_bits, texts, names)
        self.said: Ints = said[self._chosen]
        """The text's words that each candidate's best name has."""
        self.said_by_any: Ints = groups.union(said)
        self.is_in_text: Flags = groups.max(self._name_said > WHOLE)
        """Whether the text has all the words of one of its names."""

    def evidence(self) -> Evidence:
        lists, best, chosen = self._pool.lists, self._groups.max, self._chosen
        index = self._pool.retriever.names
        rarest = np.log(len(index.canonical) + 2)
        labels, contained = self._groups.firsts, self._name_said > WHOLE
        evidence: Evidence = {
            "text_spelt": self._text_spelt[chosen],
            "name_spelt": self._name_spelt[chosen],
            "text_said": self._text_said[chosen],
            "name_said": self._name_said[chosen],
            "label_said": self._name_said[labels],
            "label_in_text": (label_in_text := (contained * self._text_said)[labels]),
            "label_in_text_behind": lists.behind(label_in_text),
            "name_in_text_behind": lists.behind(best(contained * self._text_said)),
            "name_rarity": np.minimum(index.words.norms[self.best_names] / rarest, 2),
            "name_head_rarity": index.words.weights(index.head_terms[self.best_names]) / rarest,
            "name_in_text": best(contained * self._text_said),
            "text_in_name": (holds := best((self._text_said > WHOLE) * self._name_said)),
            "names_holding_text": lists.repeat(np.log1p(lists.sum(np.sign(holds)))) / 2,
            "same_head": best(self._same_head),
            "name_in_text_has_head": best(contained & self._same_head),
            "best_known_binomial": self._first_found_by(Stage.GENUS_INITIAL),
            "best_known_initials": self._first_found_by(Stage.INITIALS),
        }
        for kind, flags in self._found.items():
            evidence[kind] = hits = best(flags)
            evidence[f"{kind}_label"] = flags[labels]
            evidence[f"{kind}_hits"] = lists.repeat(np.log1p(lists.sum(hits.astype(np.float32))))
        for kind, values in (
            ("overall", self._overall),
            ("spelling", self._spelling),
            ("words", self._words),
            ("meaning", self._meaning),
            ("core_meaning", self._core_meaning),
            ("head_meaning", self._head_meaning),
        ):
            evidence[kind] = bests = best(values)
            evidence[f"{kind}_behind"] = 2 * lists.behind(bests)
            evidence[f"label_{kind}"] = values[labels]
        return evidence

    def _cosines(self) -> Floats:
        """The names' likeness to the text's three forms; that of their letters, with no vector."""
        pool = self._pool
        by_list = Groups(pool.lists.sum(self._groups.sizes))
        forms = pool.batch.forms[pool.list_texts]
        vectors = pool.retriever.vectors
        cosines = vectors.similarities(pool.batch.form_vectors, forms, by_list, self._names).T
        otherwise = [self._spelling, self._spelling, self._same_head * self._name_said]
        return np.where(cosines == 0, otherwise, cosines)

    def _fitness(self) -> Floats:
        """How well each name stands for its concept. Among equal names, the text's capitals win."""
        found, pool = self._found, self._pool
        fitness: Floats = self._overall + (self._core_meaning - self._meaning) / 6
        fitness += found["exact"] + found["binomial"] + (found["initials"] | found["noun"]) / 2
        exact = np.flatnonzero(found["exact"])
        spelt = pool.retriever.ontology.names.take(self._names[exact])
        for at, name, text in zip(exact, spelt, self._texts[exact].tolist(), strict=True):
            fitness[at] += 0.01 * (name == pool.batch.phrases[text].text)
        return fitness

    def _found_by(self, stage: Stage) -> Flags:
        found = np.zeros(len(self._names), bool)
        found[self._hits[self._pool.hit_stages == stage]] = True
        return found

    def _first_found_by(self, stage: Stage) -> Flags:
        pool = self._pool
        candidates = pool.hit_candidates[pool.hit_stages == stage]
        first = np.zeros(len(pool.rows), bool)
        first[candidates[run_starts(pool.lists.owners[candidates])]] = True
        return first
