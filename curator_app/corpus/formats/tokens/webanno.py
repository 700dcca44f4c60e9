"""WebAnno TSV 3, which INCEpTION exports: sentences, then a line for each of their tokens."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from curator_app.corpus.identifiers import looks_like_an_id, parse_match
from curator_app.corpus.inputs import Inputs, name_parts
from curator_app.corpus.model import Document
from curator_app.corpus.spans.anchoring import anchor
from curator_app.corpus.spans.offsets import OffsetConvention, OffsetConverter, OffsetUnit
from curator_app.corpus.spans.raw_mentions import RawMention
from curator_app.errors import InputError
from curator_app.files.sources import Source
from curator_app.files.text import decode, excerpt, numbered_lines

_UTF16 = OffsetConvention(OffsetUnit.UTF16)
_FORMAT = re.compile(r"\s*#FORMAT=WebAnno TSV 3")
_LAYER = re.compile(r"#T_(SP|CH|RL)=([^\t]+)\s*")
_TOKEN = re.compile(r"\d+-\d+(?:\.\d+)?\t([0-9]{1,15})-([0-9]{1,15})\t([^\t]*)\t?(.*)", re.DOTALL)
_STACKED = re.compile(r"(?:\\.|[^|\\])+", re.DOTALL)
_NUMBERED = re.compile(r"(.*)\[([0-9]+)\]", re.DOTALL)
_ESCAPE = re.compile(r"\\([\\\[\]|_;*tnrfb]|->)")
_ESCAPED = {"t": "\t", "n": "\n", "r": "\r", "f": "\f", "b": "\b"}
# The built-in layers for parts of speech, lemmas, phrases and spelling mark no entities.
_GRAMMAR = re.compile(r"\.api\.(lexmorph|segmentation|syntax|transform)\.")
_TYPE_FEATURES = ("value", "type", "label", "category", "class")


@dataclass(frozen=True)
class _Layer:
    name: str
    features: list[str]
    first_column: int
    is_span: bool

    def values(self, cells: Sequence[str]) -> Iterator[tuple[str, dict[str, str]]]:
        """Each annotation on one token: its number if it has one, and its features' values."""
        own = cells[self.first_column : self.first_column + len(self.features)]
        stacks = [_STACKED.findall(cell) if cell != "_" else [] for cell in own]
        # A slot's roles, and their targets in the next column, are relations.
        slots = {at + 1 for at, name in enumerate(self.features) if name.startswith("ROLE_")}
        plain = [at for at in range(len(own)) if at not in slots and at + 1 not in slots]
        for place in range(max((len(stacks[at]) for at in plain or range(len(own))), default=0)):
            number, values = "", {}
            for at in (at for at in plain if place < len(stacks[at])):
                value = stacks[at][place]
                if numbered := _NUMBERED.fullmatch(value):
                    value, number = numbered.groups()
                if value != "*":
                    values[self.features[at].lower()] = _unescaped(value)
            yield number, values


@dataclass
class _Body:
    """The sentences and mentions of a file, at its own offsets."""

    source: Source
    layers: list[_Layer] = field(default_factory=list)
    sentences: list[tuple[int, str]] = field(default_factory=list)
    mentions: dict[object, RawMention] = field(default_factory=dict)
    unread_layers: dict[str, int] = field(default_factory=dict)

    def add_layer(self, kind: str, declared: str) -> None:
        name, *features = declared.split("|")
        first = sum(len(layer.features) for layer in self.layers)
        # A layer with no features still has a column.
        self.layers.append(_Layer(name, list(filter(None, features)) or [""], first, kind == "SP"))

    def add_token(self, line: int, start: int, end: int, word: str, cells: Sequence[str]) -> None:
        for layer in (layer for layer in self.layers if not _GRAMMAR.search(layer.name)):
            for place, (number, values) in enumerate(layer.values(cells)):
                key = (layer.name, number or (line, place))
                if not layer.is_span:
                    self.unread_layers.setdefault(layer.name.rpartition(".")[2], line)
                elif earlier := self.mentions.get(key):
                    first, last = earlier.spans[0]
                    earlier.spans, earlier.quote = [(min(first, start), max(last, end))], ""
                else:
                    ids = [value for name, value in values.items() if _is_concept(name, value)]
                    kind = _type(layer, values)
                    raw = RawMention([(start, end)], word, kind, self.source.name, line, ids)
                    raw.match = parse_match(values.get("match"))
                    self.mentions[key] = raw


def recognises(source: Source, head: str, inputs: Inputs) -> bool:
    return bool(_FORMAT.match(head))


def read(source: Source, inputs: Inputs) -> list[Document]:
    body = _body(source, inputs)
    if not body.sentences:
        raise InputError(source, "has no #Text= line with tokens under it. Export it again.")
    for layer, line in body.unread_layers.items():
        inputs.notices.note(f"left out the relations or chains of the layer {layer}", source, line)
    name, text, is_whole = _name(source), _text(body, inputs), False
    # An export of a whole project has the text itself, with its own spaces between sentences.
    if file := inputs.text_of(name, source):
        whole = decode(file.read_bytes())
        if is_whole := re.sub(r"\s", " ", whole).rstrip() == re.sub(r"\s", " ", text).rstrip():
            inputs.taken.add(file.location)
            text = whole
    converter = OffsetConverter(text, _UTF16)
    for raw in body.mentions.values():
        raw.spans = [converter.span(*raw.spans[0]) or raw.spans[0]]
    found = anchor(name, text, list(body.mentions.values()), inputs.notices).mentions
    return [Document(name, text, found, source.location, pieced=not is_whole)]


def _body(source: Source, inputs: Inputs) -> _Body:
    body = _Body(source)
    sentence: list[str] = []
    for number, line in numbered_lines(decode(source.read_bytes())):
        if layer := _LAYER.fullmatch(line):
            body.add_layer(layer[1], layer[2].strip())
        elif line.startswith("#Text="):  # a tab of the text's own is escaped
            sentence.append(_unescaped(line.removeprefix("#Text=").rstrip("\t")))
        elif token := _TOKEN.fullmatch(line):
            start, end = int(token[1]), int(token[2])
            if sentence:
                body.sentences.append((start, "\n".join(sentence).rstrip(" ")))
                sentence = []
            cells = [cell.strip() for cell in token[4].split("\t")]
            body.add_token(number, start, end, _unescaped(token[3]), cells)
        elif not line.lstrip().startswith("#"):
            problem = f"set aside {excerpt(line)}: it is not a token's number, offsets and text"
            inputs.notices.set_aside(problem, source, number)
    return body


def _text(body: _Body, inputs: Inputs) -> str:
    """The file does not say what lies between sentences, so white space stands for it."""
    parts: list[str] = []
    length = 0
    for start, sentence in body.sentences:
        if start < length:
            problem = f"has a sentence at {start}, inside the one before it. Export it again."
            raise InputError(body.source, problem)
        gap = start - length
        inputs.padding.spend(gap, body.source)
        parts += ("\n".rjust(gap) if gap > 1 else " " * gap, sentence)
        length = start + _UTF16.length(sentence)
    return "".join(parts)


def _name(source: Source) -> str:
    """INCEpTION names the folder after the document, and the file after its annotator."""
    folder, stem, _ = name_parts(source)
    *_, above, document = f"//{folder}".split("/")
    is_in_project = above in ("annotation", "curation") and "." in document
    return (document if is_in_project else stem).removesuffix(".txt")


def _is_concept(feature: str, value: str) -> bool:
    return feature == "identifier" or looks_like_an_id(value)


def _type(layer: _Layer, values: dict[str, str]) -> str:
    """The feature that is named like a type, else a layer's only one, else the layer's name."""
    words = {name: value for name, value in values.items() if not _is_concept(name, value)}
    names = [*_TYPE_FEATURES, *(words if len(layer.features) == 1 else ())]
    names += [name for name in words if name.endswith(_TYPE_FEATURES)]
    return next((words[name] for name in names if name in words), layer.name.rpartition(".")[2])


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: _ESCAPED.get(match[1], match[1]), text)
