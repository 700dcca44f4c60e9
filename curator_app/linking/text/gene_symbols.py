"""How genes are written: symbols in their many spellings, lists of them, and dates they became."""

from __future__ import annotations

import re
from functools import cache, lru_cache

from curator_app.linking.text.canonical import canonical, plain_marks
from curator_app.linking.text.spelling import stem
from curator_app.ontology.organisms import known_organisms

_LETTERS = {
    "alpha": "a", "beta": "b", "gamma": "g", "delta": "d", "epsilon": "e", "zeta": "z",
    "theta": "q", "kappa": "k", "lambda": "l", "sigma": "s", "omega": "w",
}  # fmt: skip
_GREEK = re.compile("|".join(_LETTERS))
_IDLE_WORDS = "protein gene type subunit family member chain isoform of the and for domain contain"
_IDLE = frozenset(map(stem, _IDLE_WORDS.split()))
_GAP = re.compile(r"(?<!\d) | (?!\d)")
_PRODUCT = re.compile(
    r"(?:[ -](?:genes?|proteins?|mRNAs?|cDNA|promoter|locus|KO|null|GFP)| ?\(?[-+]/[-+]\)?)+$"
)
_STATE = re.compile(r"^(?:(?:[Pp]hospho|[Aa]nti|[Pp]ro|[Pp]re|p|t)-|(?:p|r|s|si|sh|pro)(?=[A-Z]))")
_ENDINGS = (r"\d+[A-Za-z]?", "[IVX]+", "|".join([*_LETTERS, "[α-ω]"]), r"[A-Za-z]\d*")
_BETWEEN = r"(?: ?/ ?|,? (?:and|or) |, ?)-?"
_RANGE = re.compile(r"(?P<stem>.*[^\W\d][ -]?)(?P<first>\d\d?)(?:-| to -?)(?P<last>\d\d?)")
_LONGEST_LIST, _MOST_PARTS = 120, 6

_MONTHS = {"feb": 2, "mar": 3, "apr": 4, "sep": 9, "sept": 9, "oct": 10, "nov": 11, "dec": 12}
_MONTH_SYMBOLS = {2: ("FEB",), 3: ("MARCH", "MARC"), 4: ("APR",), 9: ("SEPT", "SEP")}
_MONTH_SYMBOLS |= {10: ("OCT",), 11: ("NOV",), 12: ("DEC",)}
_TIME = r"(?:[ T]00:00(?::00)?)?"
_DATES = [
    re.compile(pattern)
    for pattern in (
        r"(?P<day>\d\d?)[-. /]+(?P<month>[A-Za-z]{3,4})(?:[-. /]+\d{2,4})?",
        r"(?P<month>[A-Za-z]{3})[- ](?P<day>0\d|1\d)",
        rf"\d{{4}}-(?P<month>\d\d)-(?P<day>\d\d){_TIME}",
        rf"20(?P<day>[01]\d)-(?P<month>\d\d)-01{_TIME}",  # "SEPT2" read as September 2002
        rf"(?P<day>\d\d?)[/.](?P<month>\d\d?)[/.]\d{{2,4}}{_TIME}",
        rf"(?P<month>\d\d?)/(?P<day>\d\d?)/\d{{2,4}}{_TIME}",
    )
]


def symbol_key(name: str) -> str:
    """Of a canonical name. Equal for "TNF-alpha", "TNF A" and "Tnfa", but not for 1-2 and 12."""
    return _GAP.sub("", _GREEK.sub(lambda letter: _LETTERS[letter[0]], name))


def words_key(name: str) -> str:
    """Of a canonical name. Equal for "type 2 X receptor" and "X receptor 2"; empty for one word."""
    words = name.split()
    return " ".join(sorted(set(map(_word, words)) - _IDLE)) if words[1:] else ""


@lru_cache(1 << 16)
def key_of(text: str) -> str:
    """The `symbol_key` of any text."""
    return symbol_key(canonical(text))


def bare_forms(text: str) -> list[str]:
    """What is left without "gene", "phospho-", a species' prefix or a plural's s."""
    core = _PRODUCT.sub("", plain_marks(text).strip())
    forms = [core, _STATE.sub("", core), re.sub(r"(?<=\w\w)[sp]$", "", core)]
    forms += re.split(r" ?[()\[\]] ?", core) if core.endswith((")", "]")) else []
    if prefix := _species_prefix().match(core):
        forms.append(core[prefix.end() :])
    return [form for form in dict.fromkeys(forms) if len(form) > 1 and form != text]


def prefix_taxa(text: str) -> frozenset[int]:
    """The organisms that the "h" of "hTERT" or the "At" of "AtPIN1" may stand for."""
    prefix = _species_prefix().match(text)
    organisms = known_organisms().values() if prefix else ()
    return frozenset(o.taxon for o in organisms if prefix and prefix[1] in o.symbol_prefixes)


def symbol_style(text: str) -> str:
    """ABC1, Abc1 or abc1; empty for what is no plain symbol."""
    letters = re.sub(r"[\d-]|[α-ω]", "", text)
    if not (letters.isalpha() and 2 <= len(letters) <= 7):
        return ""
    styles = {"ABC1": letters.isupper(), "Abc1": letters.istitle(), "abc1": letters.islower()}
    return next((style for style, fits in styles.items() if fits), "")


def listed_symbols(text: str) -> list[tuple[str, ...]]:
    """The ways to read "MMP-2/9", "BRCA1 and 2", "Smad1-3" or "JAK2/STAT3" as several genes."""
    if len(text := plain_marks(text)) > _LONGEST_LIST:
        return []
    ways = []
    first, *rest = parts = re.split(_BETWEEN, text)
    for ending in _ENDINGS:
        listed = re.fullmatch(rf"(.+?)(?:{ending})", first)
        if listed and all(re.fullmatch(ending, part) for part in rest):
            ways.append((first, *(listed[1] + part for part in rest)))
    if (spanned := _RANGE.fullmatch(text)) and int(spanned["first"]) < int(spanned["last"]):
        numbers = range(int(spanned["first"]), int(spanned["last"]) + 1)
        ways.append(tuple(f"{spanned['stem']}{number}" for number in numbers))
    if all(len(part) > 2 for part in parts):
        ways.append(tuple(parts))
    return [way for way in ways if 2 <= len(way) <= _MOST_PARTS]


def symbols_of_date(text: str) -> list[str]:
    """The symbols that a spreadsheet turns into this date: SEPT2 and SEP2 for "2-Sep"."""
    symbols = []
    for date in filter(None, (pattern.fullmatch(text.strip()) for pattern in _DATES)):
        month = (
            int(date["month"]) if date["month"].isdigit() else _MONTHS.get(date["month"].lower())
        )
        symbols += [f"{symbol}{int(date['day'])}" for symbol in _MONTH_SYMBOLS.get(month or 0, ())]
    return list(dict.fromkeys(symbols))


@lru_cache(1 << 18)
def _word(word: str) -> str:
    return _LETTERS.get(word) or stem(word)


@cache
def _species_prefix() -> re.Pattern[str]:
    prefixes = {prefix for o in known_organisms().values() for prefix in o.symbol_prefixes}
    either = "|".join(sorted(prefixes, key=lambda prefix: (-len(prefix), prefix)))
    return re.compile(rf"({either})(?:-(?=\w\w\w)|(?<=[a-z])(?=[A-Z]\w)|(?=[A-Z][a-z]))")
