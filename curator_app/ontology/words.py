"""Splitting a name or a text into words. Every spelling in `linking/text/` starts from here."""

from __future__ import annotations

import re
import unicodedata

# One-letter words stay: they are the whole difference between hepatitis A and hepatitis B.
WORD = re.compile(r"[^\W\d_]+|\d+")
_GREEK = {
    code: f" {unicodedata.name(chr(code)).split()[-1].lower().replace('lamda', 'lambda')} "
    for code in range(ord("α"), ord("ω") + 1)
}


def words_of(text: str) -> list[str]:
    """Runs of letters or of digits, without case or accents, and with Greek letters spelt out."""
    if not text.isascii():
        decomposed = unicodedata.normalize("NFKD", text).casefold().translate(_GREEK)
        text = "".join(letter for letter in decomposed if not unicodedata.combining(letter))
    return WORD.findall(text.lower())
