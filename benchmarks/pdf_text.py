"""How well PDFs are read, judged by the JATS of the same papers, beside PDFium's plain text.

    python benchmarks/pdf_text.py ../shared/data/literature/pdf-with-jats [--part development]

Sorted by name, the first, third, fifth... papers are for developing the rules. The others are held
out: report their figures, and do not read their errors.
"""

import argparse
import re
import time
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import pypdfium2

from curator_app.corpus import read_documents
from curator_app.corpus.model import CONTENT

PARTS = {"development": slice(0, None, 2), "held-out": slice(1, None, 2)}
NOT_PROSE = {"fig", "table-wrap", "supplementary-material", "disp-formula", "tex-math", "list"}
SENTENCE_END = re.compile(r"(?<=[a-z0-9)\]][.?!])\s+(?=[A-Z])")
SHORTEST_SENTENCE = 6


def letters(text):
    """Letters and digits alone: XML and print differ in quotes, dashes and spacing."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text))).casefold()


def words(text):
    """Stricter: each word must be spelt, spaced and hyphenated as in the XML."""
    text = re.sub("[‐‑]", "-", unicodedata.normalize("NFKC", text)).casefold()
    return " ".join(re.findall(r"[^\W\d_]+(?:-[^\W\d_]+)*|\d+", text))


def prose(element):
    inner = (("" if e.tag in NOT_PROSE else prose(e)) + (e.tail or "") for e in element)
    return (element.text or "") + "".join(inner)


def paragraphs(element):
    for child in element:
        if child.tag == "p":
            yield prose(child)
        elif child.tag not in NOT_PROSE - {"list"}:
            yield from paragraphs(child)


def spelt_in(element, tag):
    return {letters(prose(inner)) for inner in element.iter(tag)} - {""}


def credit_sentences(article, meta):
    """The authors' full names, and the ends of their addresses and of the thanks."""
    names = meta.findall("contrib-group/contrib[@contrib-type='author']/name")
    yield from (letters(n.findtext("given-names", "") + n.findtext("surname", "")) for n in names)
    yield from (address[-30:] for address in spelt_in(meta, "aff"))
    yield from (thanks[-30:] for ack in article.iter("ack") for thanks in spelt_in(ack, "p"))


@dataclass
class Truth:
    """Read with no help from Curator's own JATS reader."""

    title: str
    doi: str
    sentences: list
    cited_titles: list
    tables: str
    headings: set
    credits: list

    @classmethod
    def of(cls, path):
        article = ElementTree.parse(path).getroot()
        meta = article.find(".//article-meta")
        sentences = (
            " ".join(sentence.split())
            for paragraph in paragraphs(article.find(".//body"))
            for sentence in SENTENCE_END.split(paragraph)
        )
        # A reference's longest field, usually its title, is the same in XML and in print.
        fields = (max(ref.itertext(), key=len, default="") for ref in article.iter("ref"))
        return cls(
            prose(meta.find(".//article-title")),
            meta.findtext("article-id[@pub-id-type='doi']", "").lower(),
            [each for each in sentences if len(each.split()) >= SHORTEST_SENTENCE],
            [each for each in map(letters, fields) if len(each) > 20],
            "\n".join(spelt_in(article, "table")),
            spelt_in(article, "title"),
            [*spelt_in(meta, "email"), *credit_sentences(article, meta)],
        )

    def whole_in(self, passages, spell):
        text = "\n".join(map(spell, passages))
        return sum(spell(sentence) in text for sentence in self.sentences)

    def references_are(self, references):
        """The section holds nine in ten references, and under one in a hundred body sentences."""
        text = letters(references)
        held = sum(title in text for title in self.cited_titles)
        strays = self.whole_in([references], letters)
        return held >= 0.9 * len(self.cited_titles) and strays < 0.01 * len(self.sentences)


def score(path):
    truth = Truth.of(path.with_suffix(".xml"))
    start = time.process_time()
    (paper,) = read_documents([path])
    middle = time.process_time()
    pdf = pypdfium2.PdfDocument(path)
    plain = "\n".join(page.get_textpage().get_text_range() for page in pdf).replace("\ufffe", "")
    end = time.process_time()

    def of_kind(*kinds):
        return "".join(paper.text[s.start : s.end] for s in paper.sections if s.kind in kinds)

    credits = of_kind("authors", "funding", "acknowledgements", "declarations").split("\n")
    body = of_kind("body", "abstract").split("\n") + credits  # whole means within one paragraph
    printed = [credit for credit in truth.credits if credit in letters(paper.text)]
    searched = letters(of_kind(*CONTENT))
    headings = {letters(section.heading) for section in paper.sections} - {""}
    return {
        "sentences apart": truth.whole_in(credits, letters),
        "credits": len(printed),
        "credits apart": sum(credit not in searched for credit in printed),
        "cells as headings": sum(heading in truth.tables for heading in headings - truth.headings),
        "sentences": len(truth.sentences),
        "whole": truth.whole_in(body, letters),
        "plain whole": truth.whole_in([plain], letters),
        "spelt": truth.whole_in(body, words),
        "plain spelt": truth.whole_in([plain], words),
        "title": letters(paper.citation.title) == letters(truth.title),
        "plain title": letters(pdf.get_metadata_value("Title")) == letters(truth.title),
        "references": truth.references_are(of_kind("references")),
        "doi": paper.citation.doi == truth.doi,
        "wrong doi": paper.citation.doi not in ("", truth.doi),
        "pages": len(pdf),
        "seconds": middle - start,
        "plain seconds": end - middle,
    }


def report(name, scores):
    total = {key: sum(each[key] for each in scores) for key in scores[0]}

    def both(key, per, style):
        return f"{total[key] / per:{style}} (plain {total[f'plain {key}'] / per:{style}})"

    print(
        f"{name}: {total['sentences']} sentences, whole {both('whole', total['sentences'], '.1%')},"
        f" spelt alike {both('spelt', total['sentences'], '.1%')}; of {len(scores)}:"
        f" title {both('title', 1, '.0f')}, references {total['references']},"
        f" DOI {total['doi']} ({total['wrong doi']} wrong);"
        f" credits set apart {total['credits apart']} of {total['credits']},"
        f" with {total['sentences apart']} of the body's sentences;"
        f" cells as headings {total['cells as headings']};"
        f" CPU ms a page {both('seconds', total['pages'] / 1000, '.0f')}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--part", choices=PARTS)
    arguments = parser.parse_args()
    paths = sorted(arguments.folder.glob("*.pdf"))
    read_documents(paths[:1])  # so that no import is timed
    scores = []
    for part in [arguments.part] if arguments.part else PARTS:
        of_part = [score(path) for path in paths[PARTS[part]]]
        if part == "development":
            for path, each in zip(paths[PARTS[part]], of_part, strict=True):
                report(f"  {path.stem}", [each])
        report(part, of_part)
        scores += of_part
    if not arguments.part:
        report("all", scores)


if __name__ == "__main__":
    main()
