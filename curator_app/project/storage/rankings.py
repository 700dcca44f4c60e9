"""Each method's latest ranking of a mention, and the one frozen at its first verdict."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from curator_app.linking.method import Proposal, Ranking
from curator_app.project.decisions.log import now
from curator_app.project.storage.mentions import ids_from, to_json
from curator_app.project.storage.settings import method_choice
from curator_app.project.storage.store import Project
from curator_app.project.storage.tables import AMONG


class MethodRanking(NamedTuple):
    """A ranking with the method and model version that made it."""

    ranking: Ranking
    method: str
    version: str


class Prediction(NamedTuple):
    predicted: tuple[str, ...]
    confidence: float | None


_BODY = "confidence, predicted, proposals"


def store_rankings(
    project: Project, rankings: Mapping[str, Ranking], method: str, version: str
) -> None:
    """Replace `method`'s rankings of these mentions. A frozen ranking is never touched."""
    made = now()
    project.write(
        "INSERT OR REPLACE INTO rankings VALUES "
        "(?1, ?2, ?3, ?4, EXISTS (SELECT 1 FROM frozen_rankings WHERE mention = ?1), ?5, ?6, ?7)",
        [(id, method, version, made, *_body(ranking)) for id, ranking in rankings.items()],
    )


def stored_rankings(
    project: Project, mentions: Iterable[str], method: str | None = None
) -> dict[str, MethodRanking]:
    """The latest rankings by `method`, or by the project's chosen one."""
    return _shown(
        project.rows(
            f"SELECT mention, method, version, {_BODY} FROM rankings "
            f"WHERE mention {AMONG} AND +method = ?",  # the + keeps SQLite off the method's index
            to_json(list(mentions)),
            method or method_choice(project).method,
        )
    )


def frozen_rankings(project: Project, mentions: Iterable[str]) -> dict[str, MethodRanking]:
    return _shown(
        project.rows(
            f"SELECT mention, method, version, {_BODY} FROM frozen_rankings "
            f"WHERE mention {AMONG} AND method IS NOT NULL",
            to_json(list(mentions)),
        )
    )


def stored_predictions(
    project: Project, method: str, mentions: Sequence[str]
) -> dict[str, Prediction]:
    """Answers and confidences, from an index, without reading the proposals."""
    rows = project.rows(
        f"SELECT mention, predicted, confidence FROM rankings WHERE method = ? AND mention {AMONG}",
        method,
        to_json(mentions),
    )
    return {id: Prediction(ids_from(predicted), confidence) for id, predicted, confidence in rows}


def freeze(
    project: Project, mentions: Sequence[str], time: str, shown: Mapping[str, MethodRanking]
) -> None:
    """At a first verdict, keep the ranking on screen, or else the stored one.

    Having none is frozen too, since any later one may have learned the answer.
    """
    insert = "INSERT OR IGNORE INTO frozen_rankings"
    # A group shares one ranking, which is then spelt out once.
    sharing: dict[int, tuple[MethodRanking, list[str]]] = {}
    for mention in filter(shown.__contains__, mentions):
        sharing.setdefault(id(shown[mention]), (shown[mention], []))[1].append(mention)
    project.write(
        f"{insert} SELECT value, ?2, ?3, ?4, ?2, ?5, ?6, ?7 FROM json_each(?1)",
        [
            (to_json(ids), time, each.method, each.version, *_body(each.ranking))
            for each, ids in sharing.values()
        ],
    )
    method, unshown = (
        method_choice(project).method,
        [each for each in mentions if each not in shown],
    )
    project.write(
        f"{insert} SELECT mention, ?, method, version, made, {_BODY} FROM rankings "
        "WHERE mention = ? AND method = ?",
        [(time, each, method) for each in unshown],
    )
    project.write(f"{insert} (mention, frozen) VALUES (?, ?)", [(each, time) for each in unshown])


def _body(ranking: Ranking) -> tuple[float | None, str, str]:
    proposals = [
        (each.id, each.label, each.matched, float(each.score), each.source, each.reason)
        for each in ranking.proposals
    ]
    confidence = None if ranking.confidence is None else float(ranking.confidence)
    return confidence, to_json(ranking.predicted), to_json(proposals)


def _shown(rows: list[Any]) -> dict[str, MethodRanking]:
    found = {}
    for mention, method, version, confidence, predicted, proposals in rows:
        listed = tuple(Proposal(*fields) for fields in json.loads(proposals))
        found[mention] = MethodRanking(
            Ranking(listed, ids_from(predicted), confidence), method, version
        )
    return found
