"""What the text and each candidate's best name say, word for word, that the other does not."""

from __future__ import annotations

import numpy as np
from rapidfuzz.distance import LCSseq, Prefix
from rapidfuzz.process import cpdist

from curator_app.linking.arrays import AnyArray, Flags, Floats, Groups, gather
from curator_app.linking.methods.combined.evidence import Evidence
from curator_app.linking.methods.combined.evidence.names import NameMatches
from curator_app.linking.methods.combined.evidence.words import WordTable
from curator_app.linking.methods.combined.pooling import Pool
from curator_app.linking.text.details import claims
from curator_app.ontology.concept import NameKind


class Wording:
    """The words of each candidate's best name, set against those of its text."""

    def __init__(self, pool: Pool, matches: NameMatches) -> None:
        self._pool, self._names, self._said = pool, matches.best_names, matches.said
        index, batch = pool.retriever.names, pool.batch
        positions, begins = gather(index.word_starts, self._names)
        sizes = np.diff(begins, append=len(positions))
        # A name with no words gets the word "-", so that every name has one.
        spelt = np.insert(index.name_words[positions], begins[sizes == 0], -1)
        self.name_words = Groups(np.maximum(sizes, 1))
        distinct, self._theirs = np.unique(spelt, return_inverse=True)
        listed = ["-"] * int(distinct[0] < 0) + index.spelt_words.take(distinct[distinct >= 0])
        numbers = {word: number for number, word in enumerate(listed)}
        own = [numbers.setdefault(w, len(numbers)) for text in batch.phrases for w in text.plain]
        self._mine = np.array(own, np.intp)
        self._words = WordTable(list(numbers), pool.retriever.words)
        self._name_texts = self.name_words.repeat(pool.texts)
        self.name_terms = np.append(index.spelt_terms, index.words.term_count)[spelt]
        self.is_extra: Flags = batch.term_bits.look_up(self._name_texts, self.name_terms) == 0
        """For each word of each name, whether the text lacks it."""
        self._lacking = batch.all_words[pool.texts] & ~self._said
        self.text_weights = batch.by_place(self._words.weights[self._mine])[pool.texts]
        self.text_found, self._name_found, self._heads_meet = self._aligned()
        """The first has a row for each candidate: how well its name meets each word of the text."""

    def evidence(self) -> Evidence:
        kinds = self._pool.retriever.ontology.name_kinds[self._names]
        return {
            **self._letters(),
            **self._details(),
            **self._meanings(),
            "by_label": kinds == NameKind.LABEL,
            "by_common_name": kinds == NameKind.COMMON,
            "by_loose_synonym": kinds >= NameKind.RELATED,
        }

    def _letters(self) -> Evidence:
        pool, lists = self._pool, self._pool.lists
        phrases, retriever = pool.batch.phrases, pool.retriever
        distinct, numbers = np.unique(self._names, return_inverse=True)
        canonical = retriever.names.canonical.take(distinct)
        theirs = np.array([name.replace(" ", "") for name in canonical], object)[numbers]
        mine = np.array(["".join(asked.plain) for asked in phrases], object)[pool.texts]
        name_length = np.array([len(name) - name.count(" ") for name in canonical])[numbers]
        text_length = pool.batch.each(lambda asked: sum(map(len, asked.plain)))[pool.texts]
        common = cpdist(mine, theirs, scorer=LCSseq.similarity, dtype=np.float32)
        start = cpdist(mine, theirs, scorer=Prefix.similarity, dtype=np.float32)
        edits = 2 * common / np.maximum(name_length + text_length, 1)
        same_letters, same_capitals, is_capitals, lost_capitals = np.zeros((4, len(edits)), bool)
        checked = np.flatnonzero((edits == 1) | (name_length <= 8))
        names = retriever.ontology.names.take(self._names[checked])
        for at, name, text in zip(
            checked.tolist(), names, pool.texts[checked].tolist(), strict=True
        ):
            if name.isupper() and " " not in name:  # AIDS is no hearing aid
                is_capitals[at], lost_capitals[at] = True, name[:2] not in phrases[text].text
            if name.lower() == phrases[text].text.lower():
                same_letters[at], same_capitals[at] = True, name[1:] == phrases[text].text[1:]
        return {
            "same_letters": same_letters,
            "same_capitals": same_capitals,
            "rival_has_capitals": lists.behind(same_capitals),
            "name_is_capitals": is_capitals,
            "text_lacks_capitals": lost_capitals,
            "same_unspaced": edits == 1,
            "few_edits": edits,
            "edits_behind": lists.behind(edits),
            "name_letters_in_text": common / np.maximum(name_length, 1),
            "text_letters_in_name": common / np.maximum(text_length, 1),
            "common_start": np.minimum(start, 8) / 8,
            "name_opens_text": start == name_length,
            "text_opens_name": start == text_length,
            "text_letters": np.log1p(text_length) / 3,
            "name_letters": np.log1p(name_length) / 3,
        }

    def _details(self) -> Evidence:
        pool, batch, words, names = self._pool, self._pool.batch, self._words, self.name_words
        evidence: Evidence = {}
        for kind, flags in (("number", words.is_number), ("letter", words.is_letter)):
            own = batch.bits_of(flags[self._mine])[pool.texts]
            evidence[f"{kind}_lacking"] = lacking = own & self._lacking & batch.core[pool.texts] > 0
            evidence[f"{kind}_extra"] = extra = names.max(flags[self._theirs] & self.is_extra)
            evidence[f"{kind}_differs"] = lacking & extra
            evidence[f"{kind}_shared"] = shared = (own > 0) & (own & self._lacking == 0)
            evidence[f"rival_has_{kind}"] = pool.lists.behind(shared & ~extra)
        sums = np.bincount(batch.words.owners, words.singulars[self._mine], len(batch.phrases))
        same_words = names.sum(words.singulars[self._theirs]) == sums[pool.texts]
        mine = np.bincount(batch.words.owners, words.directions[self._mine], len(batch.phrases))
        mine, theirs = np.sign(mine)[pool.texts], np.sign(names.sum(words.directions[self._theirs]))
        opposed = batch.bits_by_term(*words.opposed(self._mine)).look_up(
            self._name_texts, self._theirs
        )
        opposite = names.union(opposed * self.is_extra) & self._lacking > 0
        lacking, extra, same, denies = self._denials()
        common = batch.bits_of(words.is_common[self._mine])[pool.texts]
        return evidence | {
            "same_words": same_words,
            "rival_has_words": pool.lists.behind(same_words),
            "words_lacking": np.log1p(np.bitwise_count(self._lacking), dtype=np.float32),
            "words_extra": np.log1p(names.sum(self.is_extra.astype(np.float32))),
            "common_word_lacking": common & self._lacking > 0,
            "rare_word_lacking": ~common & self._lacking > 0,
            "rare_word_extra": names.max(~words.is_common[self._theirs] & self.is_extra),
            "same_direction": mine * theirs > 0,
            "direction_lacking": (mine != 0) & (theirs == 0),
            "direction_extra": (mine == 0) & (theirs != 0),
            "denial_lacking": lacking,
            "denial_extra": extra,
            "same_denial": same,
            "rival_has_denial": pool.lists.behind(same),
            "rival_has_direction": pool.lists.behind(mine * theirs > 0),
            "contradicts": denies | opposite | ((mine * theirs < 0) & (self._lacking > 0)),
        }

    def _denials(self) -> Flags:
        """Whether the name lacks a denial, adds one, has just the text's, or says the contrary."""
        pool, may_deny = self._pool, self._words.may_deny
        in_text = pool.batch.bits_of(may_deny[self._mine])[pool.texts] > 0
        checked = np.flatnonzero(in_text | self.name_words.max(may_deny[self._theirs]))
        names = map(claims, pool.retriever.names.canonical.take(self._names[checked]))
        texts = (claims(pool.batch.phrases[at].canonical) for at in pool.texts[checked].tolist())
        compared = [
            (
                not text.denied <= name.denied,
                not name.denied <= text.denied,
                bool(text.denied) and text.denied == name.denied,
                bool(text.denied & name.affirmed or name.denied & text.affirmed),
            )
            for text, name in zip(texts, names, strict=True)
        ]
        flags = np.zeros((len(pool.rows), 4), bool)
        flags[checked] = np.array(compared, bool).reshape(-1, 4)
        return flags.T

    def _aligned(self) -> tuple[Floats, Floats, Floats]:
        """How well each word finds one of like meaning opposite, as "renal" finds "kidney"."""
        pool, batch, vectors = self._pool, self._pool.batch, self._words.vectors
        text_found = np.ones((len(pool.rows), batch.width), np.float32)
        name_found, meets_head = np.zeros((2, len(self._theirs)), np.float32)
        by_list = Groups(pool.lists.sum(self.name_words.sizes))
        begins = self.name_words.firsts - pool.lists.repeat(by_list.firsts)
        for candidates, words, text in zip(
            pool.lists.slices, by_list.slices, pool.list_texts.tolist(), strict=True
        ):
            if len(mine := self._mine[batch.words.slices[text]]):
                cosines = vectors[mine] @ vectors.take(self._theirs[words], axis=0).T
                found = np.maximum.reduceat(cosines, begins[candidates], axis=1)
                text_found[candidates, : len(mine)] = found.T
                name_found[words], meets_head[words] = (
                    cosines.max(axis=0),
                    cosines[batch.heads[text]],
                )
        return text_found, name_found, meets_head

    def _meanings(self) -> Evidence:
        pool, names, name_found = self._pool, self.name_words, self._name_found
        mine, theirs = self.text_weights, self._words.weights[self._theirs]
        text_met = weighted_share(self.text_found, mine)
        name_met = names.sum(name_found * theirs) / names.sum(theirs)
        heads = names.firsts + np.maximum(pool.retriever.names.heads[self._names], 0)
        heaviest = np.maximum(row_max(mine), 1e-6)
        return {
            "text_met": text_met,
            "name_met": name_met,
            "met_behind": pool.lists.behind(text_met + name_met),
            "text_met_behind": pool.lists.behind(text_met),
            "text_least_met": -row_max(-self.text_found),
            "name_least_met": names.min(name_found),
            "text_worst_miss": row_max((1 - self.text_found) * mine) / heaviest,
            "name_worst_miss": np.minimum(names.max((1 - name_found) * theirs) / heaviest, 2),
            "head_met": self.text_found[np.arange(len(heads)), pool.batch.heads[pool.texts]],
            "name_head_met": name_found[heads],
            "heads_meet": self._heads_meet[heads],
        }


def weighted_share(values: AnyArray, weights: Floats) -> Floats:
    """Each row's mean, by the weights; 0 where they are all 0."""
    sums = np.einsum("ij,ij->i", values.astype(np.float32, copy=False), weights)
    shares: Floats = sums / np.maximum(np.einsum("ij->i", weights), 1e-6)
    return shares


def row_max(table: Floats) -> Floats:
    """Each row's highest value. For short rows, numpy is much quicker across them."""
    highest: Floats = np.ascontiguousarray(table.T).max(axis=0)
    return highest
