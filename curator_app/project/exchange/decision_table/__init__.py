"""Taking decisions from a table, such as an export that somebody has filled in."""

from curator_app.project.exchange.decision_table.deciding import (
    Decided,
    decide_from_records,
    decide_from_table,
)

__all__ = ["Decided", "decide_from_records", "decide_from_table"]
