"""What PubMed's XML and JATS share: text with tags inside it."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from xml.etree.ElementTree import Element

from curator_app.corpus.literature.paper_text import is_mark_after_word, one_line

_PROLOG = re.compile(r"<!--.*?-->|<\?.*?\?>", re.DOTALL)
_TAG = re.compile(r"<(?:[\w.-]+:)?([A-Za-z_][\w.-]*)")
_NOT_TEXT = ("tex-math", "annotation", "annotation-xml", "object-id", "alt-text", "institution-id")
_MARKS = ("bibr", "fn", "table-fn", "aff", "corresp", "author-notes", None)
_SET_OFF = frozenset(
    {"p", "break", "title", "label", "list-item", "term", "def", "td", "th", "disp-formula"}
    | {"surname", "given-names", "name"}
)


def opening_tags(head: str) -> list[str]:
    """The names of the elements that open in the start of a file; none if it is no XML."""
    return _TAG.findall(_PROLOG.sub("", head)) if head.lstrip().startswith("<") else []


def text_of(element: Element | None, without: Collection[str] = ()) -> str:
    """All the text in an element, on one line, less that of the elements named in `without`."""
    return "" if element is None else one_line("".join(_pieces(element, without)))


def first_text(element: Element, *paths: str) -> str:
    """The text of the first of `paths` that has any."""
    return next(filter(None, (text_of(element.find(path)) for path in paths)), "")


def _pieces(element: Element, without: Collection[str]) -> Iterator[str]:
    # A reference may be bare fields, with no punctuation or spaces between them.
    is_fields = element.tag in ("element-citation", "nlm-citation", "citation", "person-group")
    yield (before := element.text or "")
    for child in element:
        if child.tag not in _NOT_TEXT and child.tag not in without:
            inner = "".join(_pieces(child, without))
            if child.tag in _SET_OFF or is_fields:
                inner = f" {inner}" if (child.tail or " ")[0] in ",.;:)" else f" {inner} "
            elif _is_raised_mark(child, inner, before):
                inner = f" [{inner.strip()}]"
            yield inner
            before = inner
        yield child.tail or ""
        before = child.tail or before


def _is_raised_mark(element: Element, text: str, before: str) -> bool:
    """A citation or footnote's mark would pass for part of a name. The 2 of Ca2+ is no mark."""
    if not before[-1:].isalnum() or not text[:1].isalnum():
        return False
    if element.tag == "xref":
        return element.get("ref-type") in _MARKS or element.find("sup") is not None
    return element.tag == "sup" and (
        element.find("xref") is not None or bool(is_mark_after_word(before, text))
    )
