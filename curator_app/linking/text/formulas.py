"""The names of the elements, ions and simple compounds that biologists write as formulas."""

from __future__ import annotations

import re
from collections.abc import Iterator

from curator_app.linking.text.canonical import plain_marks


def _table(listed: str) -> dict[str, str]:
    return dict(entry.split(maxsplit=1) for entry in listed.split(","))


_ELEMENTS = _table(
    "H hydrogen, He helium, Li lithium, Be beryllium, B boron, C carbon, N nitrogen, O oxygen, "
    "F fluorine, Na sodium, Mg magnesium, Al aluminum, Si silicon, P phosphorus, S sulfur, "
    "Cl chlorine, Ar argon, K potassium, Ca calcium, Ti titanium, V vanadium, Cr chromium, "
    "Mn manganese, Fe iron, Co cobalt, Ni nickel, Cu copper, Zn zinc, Ga gallium, As arsenic, "
    "Se selenium, Br bromine, Rb rubidium, Sr strontium, Mo molybdenum, Tc technetium, Ag silver, "
    "Cd cadmium, Sn tin, Sb antimony, I iodine, Xe xenon, Cs cesium, Ba barium, La lanthanum, "
    "Gd gadolinium, Pt platinum, Au gold, Hg mercury, Tl thallium, Pb lead, Bi bismuth, U uranium"
)
_CATIONS = _ELEMENTS | {"NH4": "ammonium"}
_ANIONS = _table(
    "F fluoride, Cl chloride, Br bromide, I iodide, O oxide, S sulfide, OH hydroxide, CN cyanide, "
    "NO2 nitrite, NO3 nitrate, SO3 sulfite, SO4 sulfate, CO3 carbonate, HCO3 bicarbonate, "
    "PO4 phosphate"
)
_MOLECULES = _table(
    "H2O water, H2O2 hydrogen peroxide, O2 oxygen, O3 ozone, N2 nitrogen, H2 hydrogen, "
    "CO carbon monoxide, CO2 carbon dioxide, NO nitric oxide, N2O nitrous oxide, "
    "NO2 nitrogen dioxide, SO2 sulfur dioxide, NH3 ammonia, CH4 methane, HCl hydrochloric acid, "
    "H2SO4 sulfuric acid, HNO3 nitric acid, CCl4 carbon tetrachloride, EtOH ethanol, MeOH methanol"
)
_ION = re.compile(r"(\w+?)(?:\d?\+|\+\+|\d?-)")
_SALT = re.compile(rf"({'|'.join(_CATIONS)})[23]?({'|'.join(_ANIONS)})[234]?")


def formula_names(text: str) -> Iterator[str]:
    """What a formula may be called, the likeliest first. Its capitals must be right."""
    formula = re.sub(r"[()]", "", plain_marks(text))
    if name := _MOLECULES.get(formula) or _ELEMENTS.get(formula):
        yield name
    elif ion := _ION.fullmatch(formula):
        names = _ANIONS if formula.endswith("-") else _CATIONS
        for symbol in filter(names.__contains__, dict.fromkeys((formula[:-1], ion[1]))):
            yield from (names[symbol] + formula.removeprefix(symbol), names[symbol])
    # Two capitals, as in "CF" and "NF2", are far more often an abbreviation.
    elif (salt := _SALT.fullmatch(formula)) and len(salt[1] + salt[2]) > 2:
        yield f"{_CATIONS[salt[1]]} {_ANIONS[salt[2]]}"
