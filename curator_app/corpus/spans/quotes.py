"""Whether the text that an annotation quotes is the text under its span."""

from __future__ import annotations

import html
import unicodedata
from contextlib import suppress
from enum import IntEnum

_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_WINDOWS_BYTES = {
    ord(letter): byte
    for byte in range(0x80, 0xA0)
    for letter in bytes([byte]).decode("cp1252", "ignore")
}


class QuoteMatch(IntEnum):
    """How closely a quote is the text under its span."""

    NONE = 0
    ROUGH = 1
    """The same but for letter case, punctuation, a reduction to ASCII or a wrong encoding."""
    EXACT = 2
    """The same but for white space."""


def quote_match(under: str, quote: str) -> QuoteMatch:
    """How closely `quote` is the text `under` its span."""
    if under == quote or _visible(under) == _visible(quote):
        return QuoteMatch.EXACT if under.strip() or not quote.strip() else QuoteMatch.NONE
    skeleton = _skeleton(html.unescape(quote))
    if (skeleton and skeleton in map(_skeleton, _reductions(under))) or _is_substituted(
        under, quote
    ):
        return QuoteMatch.ROUGH
    is_garbled = not (under.isascii() and quote.isascii()) and (
        _visible(_ungarbled(under)) == _visible(_ungarbled(quote)) != ""
    )
    return QuoteMatch.ROUGH if is_garbled else QuoteMatch.NONE


def _ungarbled(text: str) -> str:
    """Undoes UTF-8 that was taken for Windows-1252 or Latin-1 and encoded again, however often."""
    with suppress(UnicodeError):
        while not text.isascii():
            text = text.translate(_WINDOWS_BYTES).encode("latin-1").decode()
    return text


def _visible(text: str) -> str:
    return "".join(unicodedata.normalize("NFC", text).split())


def _reductions(text: str) -> set[str]:
    """The text, and what is left where a tool spells out umlauts or drops all that is not ASCII."""
    decomposed = unicodedata.normalize("NFKD", text)
    dropped = (form.encode("ascii", "ignore").decode() for form in (text, decomposed))
    return {html.unescape(text), text.lower().translate(_UMLAUTS), *dropped}


def _skeleton(text: str) -> str:
    """Letters and digits, without accents or case, and with Greek letters spelt out."""
    kept = filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold())
    return "".join(map(_spelt_out, kept))


def _spelt_out(letter: str) -> str:
    name = "" if letter.isascii() else unicodedata.name(letter, "")
    if not name.startswith("GREEK SMALL LETTER"):
        return letter
    return name.split()[-1].lower().replace("lamda", "lambda")


def _is_substituted(under: str, quote: str) -> bool:
    """Whether a tool put one character of its own for each that is not ASCII."""
    if len(under) != len(quote):
        return False
    pairs = list(zip(under, quote, strict=True))
    # With nothing in common, any word would pass for any word in another script.
    anchored = len(under) == 1 or any(ours == theirs and ours.isalnum() for ours, theirs in pairs)
    return anchored and all(
        ours == theirs or (not ours.isascii() and (theirs.isascii() or theirs == "\ufffd"))
        for ours, theirs in pairs
    )
