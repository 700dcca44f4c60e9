"""JSON files that hold one value, or one after another."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from curator_app.errors import InputError
from curator_app.files import limits
from curator_app.files.sources import Source
from curator_app.files.text import decode

_NOT_SPACE = re.compile(r"[^\s\ufeff]")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_LINE_BREAKS = {"\x85": r"\u0085", "\u2028": r"\u2028", "\u2029": r"\u2029"}


def read_json_values(source: Source) -> Iterator[tuple[int, Any]]:
    """Each value with the line that it starts on."""
    text = decode(source.read_bytes())
    decoder = json.JSONDecoder(parse_constant=lambda _: None, strict=False)
    too_deep = f"nests values more than {limits.MAX_NESTING} deep"
    line, start, end = 1, 0, 0
    while found := _NOT_SPACE.search(text, end):
        line += text.count("\n", start, found.start())
        start = found.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except RecursionError as error:
            raise limits.past_limit(source, too_deep, line) from error
        except ValueError as error:
            raise InputError(
                source,
                f"is not valid JSON ({getattr(error, 'msg', 'a number is too long')}). "
                "Mend that line or, if the file is cut short, download it again.",
                getattr(error, "lineno", line),
            ) from error
        if _depth(value) > limits.MAX_NESTING:
            raise limits.past_limit(source, too_deep, line)
        if _SURROGATE_ESCAPE.search(text, start, end):  # half of a pair is not text
            spelt = json.dumps(value, ensure_ascii=False)
            value = json.loads(re.sub("[\ud800-\udfff]", "\ufffd", spelt))
        yield line, value


def as_text(value: object) -> str:
    """A field as text, whatever type a program gave it."""
    if isinstance(value, list):
        return "|".join(map(as_text, value))
    return "" if value is None else str(value)


def json_line(value: object) -> str:
    """JSON that no reader of lines will split."""
    spelt = json.dumps(value, ensure_ascii=False)
    for line_break, escape in _LINE_BREAKS.items():  # `translate` is slow beyond ASCII
        spelt = spelt.replace(line_break, escape)
    return spelt


def _depth(value: object) -> int:
    depth = 0
    level: list[Any] = [value] if isinstance(value, dict | list) else []
    while level:
        depth += 1
        level = [
            inner
            for container in level
            for inner in (container.values() if type(container) is dict else container)
            if type(inner) is dict or type(inner) is list
        ]
    return depth
