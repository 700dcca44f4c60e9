"""The methods by name. Each is imported only when it is asked for."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from curator_app.errors import CuratorError

if TYPE_CHECKING:
    from curator_app.linking.method import Context, Method, Settings
    from curator_app.ontology import Ontology

DEFAULT_METHOD = "combined"

_CLASSES = {
    "combined": "combined.method.Combined",
    "sieve": "published.sieve.Sieve",
    "bm25": "published.bm25.Bm25",
    "bm25-bert": "published.bm25_bert.Bm25Bert",
    "dictionary": "published.dictionary.Dictionary",
    "biosyn": "published.biosyn.BioSyn",
    "c-norm": "published.c_norm.CNorm",
}

METHOD_NAMES = tuple(_CLASSES)


def create_method(
    name: str, ontology: Ontology, settings: Settings | None = None, context: Context | None = None
) -> Method:
    """The method of this name, ready to learn and to rank."""
    from curator_app.linking.method import Context, Settings
    from curator_app.linking.name_rules import rules_for

    if name not in _CLASSES:
        raise CuratorError(f"There is no method {name!r}. Choose from {', '.join(METHOD_NAMES)}.")
    own = rules_for(ontology).own_linker if name == DEFAULT_METHOD else None
    module, _, class_name = (own or _CLASSES[name]).rpartition(".")
    method_class: type[Method] = getattr(import_module(f"{__name__}.{module}"), class_name)
    settings = settings or Settings()
    return method_class(ontology.for_ranks(settings.ranks), settings, context or Context())
