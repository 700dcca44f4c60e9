"""Telling an ontology's own terms from those that it copies from other ontologies.

No format marks them. But a file says which ontology it is, and its own ids carry that name.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from curator_app.ontology.building.draft import Draft

_FOUNDRY = re.compile(r"https?://purl\.obolibrary\.org/obo/")
_FILE_ENDING = re.compile(r"\.(?:owl|owx|obo|json|rdf|ttl)$")


def imported_terms(draft: Draft) -> NDArray[np.bool_]:
    """For each id in the draft, whether no file defines it as its own.

    A file that names no ontology, or one that no id belongs to, owns all that it defines.
    """
    ids, defined = list(draft.numbers), np.asarray(draft.defined)
    imported = np.ones(len(ids), bool)
    ends = [file.first_concept for file in draft.files[1:]] + [len(defined)]
    for file, end in zip(draft.files, ends, strict=True):
        concepts = defined[file.first_concept : end]
        owners = (_belonging_to(identity, ids) for identity in file.identities if identity)
        own = next((owner for owner in owners if owner[defined].any()), None)
        imported[concepts if own is None else concepts[own[concepts]]] = False
    return imported


def _belonging_to(identity: str, ids: Sequence[str]) -> NDArray[np.bool_]:
    """`identity` is a short name such as `cl/cl-basic`, or the ontology's address."""
    identity = _FILE_ENDING.sub("", _FOUNDRY.sub("", identity).rstrip("/#"))
    if "://" in identity:
        names = identity.split("/")[3:][-2:]
        starts = [f"{re.escape(identity)}[/#.]"]
    else:
        names, starts = [re.split("[/.]", identity)[0]], []
    for name in {*names, *(re.split("[-_]", name)[0] for name in names)} - {""}:
        starts.append(rf"(?:https?://.*[/#])?{re.escape(name)}[:_#]")
    own = re.compile("|".join(starts) or "$", re.IGNORECASE)
    return np.fromiter((own.match(concept_id) is not None for concept_id in ids), bool, len(ids))
