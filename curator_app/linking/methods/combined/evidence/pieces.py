"""Which of the text each candidate accounts for: its core, or only a dose, remark or modifier."""

from __future__ import annotations

import numpy as np

from curator_app.linking.arrays import AnyArray, Floats, Ints
from curator_app.linking.methods.combined.evidence import Evidence
from curator_app.linking.methods.combined.evidence.hierarchy import Relatives
from curator_app.linking.methods.combined.evidence.names import WHOLE, NameMatches
from curator_app.linking.methods.combined.evidence.wording import Wording, row_max, weighted_share
from curator_app.linking.methods.combined.phrase import Phrase
from curator_app.linking.methods.combined.pooling import Pool
from curator_app.linking.text.abbreviations import looks_abbreviated


def piece_evidence(
    pool: Pool, matches: NameMatches, wording: Wording, relatives: Relatives
) -> Evidence:
    """The shape of each text, and where in it a candidate's words stand."""
    batch, texts, lists = pool.batch, pool.texts, pool.lists
    shapes = np.array(list(map(_shape, batch.phrases)), np.int32)[texts].T
    dose, remark, step, first, last, piece_starts, is_short, has_digit, is_capitalized = shapes
    every, core, rarities = batch.all_words[texts], batch.core[texts], batch.rarities[texts]

    def share(bits: Ints) -> Floats:
        return weighted_share(batch.unpacked(bits), rarities)

    def met(bits: Ints) -> Floats:
        return weighted_share(wording.text_found, wording.text_weights * batch.unpacked(bits))

    def within(bits: Ints, others: Ints) -> AnyArray:
        return np.asarray((bits > 0) & (bits & ~others == 0))

    within_text = [pool.retriever.names_within(batch.phrases[at].text) for at in pool.list_texts]
    run = pool.spread(within_text).astype(np.int32)
    length, run_start = np.bitwise_count(run).astype(np.float32), run & -run
    # "Brie cheese" says no more than "Brie", as the rest is the name of an ancestor.
    with_ancestors = share(relatives.inherited(matches.said_by_any))
    heaviest = np.maximum(row_max(batch.rarities), 1e-6)[texts]
    core_met, said = met(core), matches.said
    return {
        "text_words": np.log1p(batch.words.sizes[texts]) / 2,
        "text_is_short_form": is_short,
        "text_has_digit": has_digit,
        "text_is_capitalized": is_capitalized,
        "text_has_dose": dose > 0,
        "text_has_remark": remark > 0,
        "text_has_steps": step > 0,
        "text_has_pieces": first != last,
        "text_unknown": share(batch.unknown[texts]),
        "text_said_by_any_name": share(matches.said_by_any),
        "text_said_with_ancestors": with_ancestors,
        "name_and_kind_are_text": matches.is_in_text & (with_ancestors > WHOLE),
        "rest_is_unknown": within(every & ~said, batch.unknown[texts]),
        "head_rarity": rarities[np.arange(len(texts)), batch.heads[texts]] / heaviest,
        "has_head": matches.said_by_any >> batch.heads[texts] & 1,
        "core_said": share(said & core) / np.maximum(share(core), 1e-6),
        "core_met": core_met,
        "core_met_behind": lists.behind(core_met),
        "first_piece_met": met(first),
        "last_piece_met": met(last),
        "remark_met": met(remark),
        "steps_met": met(step),
        "says_only_remark": within(said, remark),
        "says_only_steps": within(said, step),
        "says_dose": said & dose > 0,
        "run_share": length / np.maximum(batch.words.sizes[texts], 1),
        "run_is_longest": (run > 0) & (lists.behind(length) == 0),
        "run_opens": run & 1,
        "run_closes": run > every >> 1,
        "run_holds_head": run >> batch.heads[texts] & 1,
        "run_holds_core": (holds_core := within(core, run)),
        "rival_holds_core": lists.behind(holds_core),
        "run_is_piece": (run_start & piece_starts > 0) & ((run + run_start) & piece_starts > 0),
    }


def _shape(asked: Phrase) -> tuple[int, ...]:
    names = [bits for bits, role in asked.pieces if role == "name"] or [asked.core]
    starts = sum(bits & -bits for bits, _ in asked.pieces) | 1 << len(asked.words)
    roles = asked.having_role("dose"), asked.having_role("remark"), asked.having_role("step")
    text = asked.text
    looks = looks_abbreviated(text), any(map(str.isdigit, asked.plain)), text[:1].isupper()
    return *roles, names[0], names[-1], starts, *looks
