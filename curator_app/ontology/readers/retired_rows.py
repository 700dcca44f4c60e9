"""The ways in which a code list says that a row is no longer in use."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import date, timedelta

from curator_app.files.tables import Row

COLUMNS = {
    "retired_because": ("invalid reason", "retirement reason", "inactivation reason"),
    "retired": ("retired", "is retired", "inactive", "is inactive", "withdrawn", "deleted"),
    "active": ("active", "is active", "valid", "is valid", "current", "is current", "in use"),
    "status": ("status", "concept status", "term status", "code status", "statut", "estado"),
    "valid_until": (
        "valid end date", "valid to", "valid until", "effective end date", "effective to",
        "retired date", "date retired", "retirement date", "inactive date", "termination date",
    ),
}  # fmt: skip
YES = ("true", "t", "yes", "y", "x", "1", "obsolete", "deprecated", "vrai", "oui", "wahr", "ja")

_NO = ("false", "f", "no", "n", "0", "faux", "non", "falsch", "nein")
_NOTHING = ("", "null", "\\n", "na", "n/a", "nan", "none", "-")
_RETIRED = re.compile(
    r"(entry |symbol )?(retired|obsol[eè]te|deprecated|inacti[fv]|withdrawn|deleted|discontinued"
    r"|superseded|replaced|merged|invalid|expired|removed|not active)"
)
_YEAR_FIRST = re.compile(r"(\d{4})[-/.]?(\d\d)[-/.]?(\d\d)\b")
_YEAR_LAST = re.compile(r"\d\d?[-/. ]\w+[-/. ](\d{4})\b")


def retired_rows(rows: Sequence[Row]) -> list[bool]:
    """For each row. A date counts only where nothing else speaks, as expired codes may stay."""
    present = {field for row in rows for field in row.positions if field in COLUMNS}
    if not present:
        return [False] * len(rows)
    if present == {"valid_until"}:
        today = f"{date.today():%Y%m%d}"
        return [_latest_day(row["valid_until"]) < today for row in rows]
    return list(map(_is_flagged, rows))


def _is_flagged(row: Row) -> bool:
    retired, active = (row[flag].lower().removesuffix(".0") for flag in ("retired", "active"))
    return (
        row["retired_because"].lower() not in _NOTHING
        or retired in YES
        or active in _NO
        or any(map(_RETIRED.match, (row["status"].lower(), retired, active)))
    )


def _latest_day(cell: str) -> str:
    """As YYYYMMDD. Of 01/02/2024 only the year is sure."""
    if days := re.fullmatch(r"(\d{5})(\.\d+)?", cell):  # as Excel counts them
        return f"{date(1899, 12, 30) + timedelta(int(days[1])):%Y%m%d}"
    if day := _YEAR_FIRST.match(cell.replace("T", " ")):
        return "".join(day.groups()) if int(day[1]) else "9999"
    return f"{year[1]}1231" if (year := _YEAR_LAST.match(cell)) else "9999"
