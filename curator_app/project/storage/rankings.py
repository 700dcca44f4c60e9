"""Each method's latest ranking of a mention, and the one frozen at its first verdict.

Each distinct ranking is stored once. The file itself drops one that nothing points to any more.
"""

from __future__ import annotations

import json
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from curator_app.linking.method import Proposal, Ranking
from curator_app.project.storage.events import now
from curator_app.project.storage.file.tables import AMONG, NAMED_MENTIONS
from curator_app.project.storage.settings import method_choice
from curator_app.project.storage.store import Store
from curator_app.project.storage.values import compressed, digest_of, ids_from, to_json

Shared = TypeVar("Shared")


class MethodRanking(NamedTuple):
    """A ranking with the method and model version that made it."""

    ranking: Ranking
    method: str
    version: str


class DatedRanking(NamedTuple):
    """A mention's ranking with the time at which it was made."""

    mention: str
    method: str
    version: str
    made: str
    ranking: Ranking


class Prediction(NamedTuple):
    """A ranking's answer, without its proposals."""

    predicted: tuple[str, ...]
    confidence: float | None


def store_rankings(
    project: Store, rankings: Mapping[str, Ranking], method: str, version: str
) -> None:
    """Replace `method`'s rankings of these mentions. A frozen ranking is never touched."""
    made = now()
    with project.writing() as db:
        for ranking, mentions in _sharing(rankings.items()):
            number = _number_of(project, ranking)
            stored = db.execute(
                "INSERT INTO latest_rankings SELECT number, ?, ?, ?, "
                "EXISTS (SELECT 1 FROM frozen_rankings WHERE mention = number), ? "
                f"FROM mentions WHERE id {AMONG} ON CONFLICT (mention, method) DO UPDATE SET "
                "(version, made, after_verdict, ranking) = "
                "(excluded.version, excluded.made, excluded.after_verdict, excluded.ranking)",
                (method, version, made, number, to_json(mentions)),
            )
            if not stored.rowcount:  # a finder withdrew them while they were being ranked
                _drop_if_unused(project, number)


def forget_rankings(project: Store, mentions: Iterable[str]) -> None:
    """Drop every method's latest ranking of these mentions. A frozen one stays."""
    if listed := list(mentions):
        with project.writing() as db:
            db.table("latest_rankings").delete_where(
                f"mention IN (SELECT number FROM mentions WHERE id {AMONG})", [to_json(listed)]
            )


def stored_rankings(
    project: Store, mentions: Iterable[str], method: str | None = None
) -> dict[str, MethodRanking]:
    """The latest rankings by `method`, or by the project's chosen one."""
    chosen = (to_json(list(mentions)), method or method_choice(project).method)
    return _by_mention(_read(project, "latest_rankings", f"id {AMONG} AND method = ?", *chosen))


def frozen_rankings(project: Store, mentions: Iterable[str]) -> dict[str, MethodRanking]:
    """What was proposed at the first verdict, for those of `mentions` that had proposals then."""
    return _by_mention(_read(project, "frozen_rankings", f"id {AMONG}", to_json(list(mentions))))


def all_frozen_rankings(project: Store) -> list[DatedRanking]:
    """What was proposed at each first verdict."""
    return _read(project, "frozen_rankings", "1")


def rankings_before_verdict(project: Store) -> list[DatedRanking]:
    """Every method's latest rankings, but for those that may have learned their own answer."""
    return _read(project, "latest_rankings", "NOT after_verdict")


def first_verdict_times(project: Store) -> dict[str, str]:
    """By mention, for those that have had a verdict, even one that was undone."""
    return dict(
        project.rows("SELECT id, frozen FROM frozen_rankings JOIN mentions ON number = mention")
    )


def stored_predictions(
    project: Store, method: str, mentions: Sequence[str]
) -> dict[str, Prediction]:
    """Answers and confidences, without decoding the proposals."""
    rows = project.rows(
        f"SELECT id, predicted, confidence FROM {_joined('latest_rankings')} "
        f"WHERE id {AMONG} AND method = ?",
        to_json(mentions),
        method,
    )
    with project.decoding("a list of proposals"):
        return {id: Prediction(ids_from(answer), confidence) for id, answer, confidence in rows}


def freeze(
    project: Store, mentions: Sequence[str], time: str, shown: Mapping[str, MethodRanking]
) -> None:
    """At a first verdict, keep the ranking on screen, or else the stored one.

    Having none is frozen too, since any later one may have learned the answer.
    """
    with project.writing() as db:
        for ranked, ids in _sharing((id, shown[id]) for id in mentions if id in shown):
            _freeze_as(project, ids, time, ranked.method, ranked.version, time, ranked.ranking)
        if unshown := [id for id in mentions if id not in shown]:
            db.execute(
                "INSERT OR IGNORE INTO frozen_rankings SELECT number, ?, method, version, made, "
                "ranking FROM mentions LEFT JOIN latest_rankings ON mention = number "
                f"AND method = ? WHERE id {AMONG}",
                (time, method_choice(project).method, to_json(unshown)),
            )


def copy_frozen_rankings(source: Store, project: Store, ids: Mapping[str, str]) -> None:
    """Take over what another copy froze, where no verdict has frozen any. `ids` maps to ours."""
    times, frozen_here = first_verdict_times(source), first_verdict_times(project)
    ids = {theirs: ours for theirs, ours in ids.items() if ours not in frozen_here}
    theirs = _read(source, "frozen_rankings", f"id {AMONG}", to_json(list(ids)))
    alike: dict[tuple[Any, ...], list[tuple[str, Ranking | None]]] = {}
    for dated in theirs:
        key = (times.pop(dated.mention), dated.method, dated.version, dated.made)
        alike.setdefault(key, []).append((ids[dated.mention], dated.ranking))
    for id in filter(times.__contains__, ids):
        alike.setdefault((times[id], None, None, None), []).append((ids[id], None))
    with project.transaction():
        for (time, method, version, made), rankings in alike.items():
            for ranking, mentions in _sharing(rankings):
                _freeze_as(project, mentions, time, method, version, made, ranking)


def unreadable_rankings(project: Store) -> Iterator[str]:
    """The id of a mention for each stored ranking that is damaged."""
    for number, digest, *answer, proposals in project.rows("SELECT * FROM rankings"):
        try:
            _decoded(answer, proposals)
            sound = digest == digest_of(answer, zlib.decompress(proposals))
        except (ValueError, TypeError, zlib.error):
            sound = False
        if not sound:
            for table in ("latest_rankings", "frozen_rankings"):
                users = f"SELECT id FROM {_joined(table)} WHERE ranking = ? LIMIT 1"
                yield from (id for (id,) in project.rows(users, number))


def _sharing(rankings: Iterable[tuple[str, Shared]]) -> Iterable[tuple[Shared, list[str]]]:
    """Each ranking with its mentions. A group shares one object, so it is spelt out once."""
    found: dict[int, tuple[Shared, list[str]]] = {}
    for mention, ranking in rankings:
        found.setdefault(id(ranking), (ranking, []))[1].append(mention)
    return found.values()


def _freeze_as(
    project: Store,
    mentions: Sequence[str],
    time: str,
    method: str | None,
    version: str | None,
    made: str | None,
    ranking: Ranking | None,
) -> None:
    with project.writing() as db:
        number = None if ranking is None else _number_of(project, ranking)
        frozen = db.execute(
            "INSERT OR IGNORE INTO frozen_rankings SELECT number, ?, ?, ?, ?, ? "
            f"FROM mentions WHERE {NAMED_MENTIONS}",
            (time, method, version, made, number, to_json(mentions)),
        )
        if number and not frozen.rowcount:
            _drop_if_unused(project, number)


def _number_of(project: Store, ranking: Ranking) -> int:
    """The number of its row, which is added if this ranking is new."""
    listed = [
        (
            proposal.id,
            proposal.label,
            proposal.matched,
            float(proposal.score),
            proposal.source,
            proposal.reason,
        )
        for proposal in ranking.proposals
    ]
    confidence = None if ranking.confidence is None else float(ranking.confidence)
    answer = (confidence, ranking.calibration, to_json(ranking.predicted))
    proposals = to_json(listed).encode()
    digest = digest_of(answer, proposals)
    with project.reading() as db:
        for (number,) in db.execute("SELECT number FROM rankings WHERE digest = ?", [digest]):
            return int(number)
        row = (digest, *answer, compressed(proposals))
        return db.execute("INSERT INTO rankings VALUES (NULL, ?, ?, ?, ?, ?)", row).lastrowid or 0


def _drop_if_unused(project: Store, number: int) -> None:
    project.write(
        "DELETE FROM rankings WHERE number = ?1 "
        "AND NOT EXISTS (SELECT 1 FROM latest_rankings WHERE ranking = ?1) "
        "AND NOT EXISTS (SELECT 1 FROM frozen_rankings WHERE ranking = ?1)",
        [(number,)],
    )


def _joined(table: str) -> str:
    return (
        f"mentions JOIN {table} ON mention = mentions.number "
        "JOIN rankings ON rankings.number = ranking"
    )


def _read(project: Store, table: str, condition: str, *parameters: object) -> list[DatedRanking]:
    rows = project.rows(
        "SELECT id, method, version, made, ranking, confidence, calibration, predicted, proposals "
        f"FROM {_joined(table)} WHERE {condition}",
        *parameters,
    )
    rankings: dict[int, Ranking] = {}
    found = []
    with project.decoding("a list of proposals"):
        for id, method, version, made, number, *answer, proposals in rows:
            if number not in rankings:
                rankings[number] = _decoded(answer, proposals)
            found.append(DatedRanking(id, method, version, made, rankings[number]))
    return found


def _decoded(answer: Sequence[Any], proposals: bytes) -> Ranking:
    """Raises ValueError, TypeError or zlib.error for anything but a whole ranking."""
    confidence, calibration, predicted = answer
    ids, listed = json.loads(predicted), json.loads(zlib.decompress(proposals))
    if not (isinstance(ids, list) and all(isinstance(id, str) for id in ids)):
        raise TypeError("the answer is no list of ids")
    if not isinstance(listed, list) or not isinstance(confidence, float | None):
        raise TypeError("the proposals are no list, or the confidence is no number")
    return Ranking(tuple(map(_proposal, listed)), tuple(ids), confidence, calibration)


def _proposal(fields: object) -> Proposal:
    match fields:
        case [str(id), str(label), str(matched), float(score), str(source), str(reason)]:
            return Proposal(id, label, matched, score, source, reason)
    raise TypeError("a proposal is incomplete")


def _by_mention(rankings: Iterable[DatedRanking]) -> dict[str, MethodRanking]:
    return {
        dated.mention: MethodRanking(dated.ranking, dated.method, dated.version)
        for dated in rankings
    }
