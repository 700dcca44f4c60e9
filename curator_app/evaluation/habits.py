"""The ways in which a simulated curator may work through papers."""

from __future__ import annotations

from typing import NamedTuple


class Habit(NamedTuple):
    """How a curator departs from reading each paper with care."""

    sweeps: bool = False
    """Turns down the false finds in all the papers to be read, before accepting anything."""
    strays: bool = False
    """Meets papers that are off the subject, turns down all their finds and finishes them."""
    left_open: float = 0.0
    """The share of decisions and corrections that are not made before a paper is finished."""
    errors: float = 0.0
    """The share that are made wrongly."""


PAPERS_READ = 20
CAREFUL, OFF_SUBJECT = "careful", "off-subject"
HABITS = {
    CAREFUL: Habit(),
    "sweeps": Habit(sweeps=True),
    OFF_SUBJECT: Habit(strays=True),
    "leaves-open": Habit(left_open=0.5),
    "errs": Habit(errors=0.05),
}
