"""A project of sheets alone speaks of rows, where the log counts mentions."""

from __future__ import annotations

import re

_COUNTED_MENTIONS = re.compile(r"“[^”]*”|(\d )mention(?=s?\b)")


def in_rows(message: str) -> str:
    """What stands in quotes is the user's text, and stays as it is."""
    return _COUNTED_MENTIONS.sub(lambda found: f"{found[1]}row" if found[1] else found[0], message)
