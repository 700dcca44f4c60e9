"""Following a rule with nobody there to look: what the window would leave unticked stays open."""

from __future__ import annotations

from collections.abc import Sequence

from curator_app.notices import Notices
from curator_app.project.decisions.log import ActionResult
from curator_app.project.decisions.offers import Offer, Rule, take_offers
from curator_app.project.storage.store import Store


def take_plain_offers(
    project: Store, offers: Sequence[Offer], rule: Rule, notices: Notices
) -> ActionResult:
    """Each doubtful offer is named in `notices`."""
    for offer in offers:
        if offer.doubt:
            notices.note(f"“{offer.text}” stays open: {offer.doubt}.")
    return take_offers(project, [offer for offer in offers if not offer.doubt], rule)
