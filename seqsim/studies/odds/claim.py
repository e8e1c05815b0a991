"""A figure that somebody gave for a chance, and whether the exact value rounds to it."""

import re
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from seqsim.errors import InputError
from seqsim.rules.cards import folded
from seqsim.rules.text import quoted

_NUMBER = r"[0-9]{1,30}(?:\.[0-9]{1,30})?|\.[0-9]{1,30}"
_DECIMAL = re.compile(rf"((?:{_NUMBER})(?:e-[0-9]{{1,2}})?) ?(%|percent|per cent)?")
_ONE_IN = re.compile(rf"(?:1|one) in ([1-9][0-9]{{0,2}}(?:,[0-9]{{3}}){{1,9}}|{_NUMBER})")
_FRACTION = re.compile(r"([0-9]{1,400}) ?[/⁄] ?([1-9][0-9]{0,400})")
_FIGURES_OF_LONG_ODDS = 3


class Claim(NamedTuple):
    """A figure, and the worth of its last digit, which is 0 for an exact claim."""

    text: str
    figure: Fraction
    unit: Fraction
    is_one_in: bool = False  # The figure is then 1 over the chance.

    def holds(self, exact: Fraction) -> bool:
        """Whether the exact value rounds to the claim. A half rounds up."""
        if self.is_one_in and not exact:
            return False
        gap = (1 / exact if self.is_one_in else exact) - self.figure
        return gap == 0 or -self.unit <= 2 * gap < self.unit


def read_claim(typed: str) -> Claim:
    """From 44%, 0.44, 1 in 13 or 1/13."""
    text = folded(typed)
    if found := _DECIMAL.fullmatch(text.replace(",", ".")):
        figure, unit = (each / (100 if found[2] else 1) for each in _with_unit(found[1]))
        if figure <= 1:  # A bare 0 or 1 says never or always, and is no rounded figure.
            return Claim(text, figure, unit if unit < 1 else Fraction(0))
    elif found := _ONE_IN.fullmatch(text):
        digits = found[1].replace(",", "")
        figure, unit = _with_unit(digits)
        if digits.isdigit():  # In 147,000 the zeros are no digits of the claim.
            unit *= 10 ** max(len(digits) - max(len(digits.rstrip("0")), _FIGURES_OF_LONG_ODDS), 0)
        if figure >= 1:
            return Claim(text, figure, unit, is_one_in=True)
    elif (found := _FRACTION.fullmatch(text)) and int(found[1]) <= int(found[2]):
        return Claim(text, Fraction(int(found[1]), int(found[2])), Fraction(0))
    raise InputError(
        f'--claim must be a chance, such as 44%, 0.44, "1 in 13" or 1/13, not {quoted(typed)}.'
    )


def _with_unit(number: str) -> tuple[Fraction, Fraction]:
    decimal = Decimal(number)
    return Fraction(decimal), Fraction(10) ** int(decimal.as_tuple().exponent)
