"""OWL/XML, the syntax in which Protégé saves `.owx` files. rdflib and pronto read none of it."""

from __future__ import annotations

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from curator_app.files.sources import Source
from curator_app.files.xml import read_elements
from curator_app.ontology.building.draft import Draft
from curator_app.ontology.readers.statements import SUBCLASS_OF, TYPE, Statements
from curator_app.ontology.readers.vocabulary import OWL, RDFS
from curator_app.progress import Progress, tracked


def read(source: Source, draft: Draft, progress: Progress) -> None:
    """Add the classes of an OWL/XML file to the draft."""
    progress("Reading the ontology", 0, 0)
    *_, root = read_elements(source, "Ontology")
    statements = Statements()
    declared = {node.get("name", ""): node.get("IRI", "") for node in root.iterfind("Prefix")}
    statements.prefixes = {"owl": OWL, "rdfs": RDFS} | declared
    ontology = root.get("ontologyIRI", "")
    base = root.get("xml:base", ontology).rstrip("#")

    def value(node: Element) -> str:
        if node.tag == "Literal":
            return node.text or ""
        text = (node.text or "").strip()
        if short := text if node.tag == "AbbreviatedIRI" else node.get("abbreviatedIRI"):
            prefix, _, local = short.partition(":")
            return statements.prefixes.get(prefix, f"{prefix}:") + local
        address = node.get("IRI", text)
        return address if ":" in address else base + address

    def stated(axiom: Element) -> Iterator[tuple[str, str, str]]:
        parts = [part for part in axiom if part.tag != "Annotation"]
        match axiom.tag, [part.tag for part in parts], [value(part) for part in parts]:
            case "Declaration", ["Class"], [subject]:
                yield subject, TYPE, f"{OWL}Class"
            case "SubClassOf", ["Class", "Class"], [child, parent]:
                yield child, SUBCLASS_OF, parent
            case "AnnotationAssertion", _, [predicate, subject, text]:
                yield subject, predicate, text
            case "Annotation", _, [predicate, text]:
                yield ontology, predicate, text
            case "Import", _, _:
                yield ontology, f"{OWL}imports", (axiom.text or "").strip()

    statements.add(ontology, TYPE, f"{OWL}Ontology")
    statements.add(ontology, f"{OWL}versionIRI", root.get("versionIRI", ""))
    for axiom in tracked(list(root), "Reading the ontology", progress):
        for statement in stated(axiom):
            statements.add(*statement, axiom[-1].get("xml:lang", "") if len(axiom) else "")
    statements.add_to(draft)
