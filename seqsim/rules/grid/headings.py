"""Recognises the labels that number a grid's rows or columns."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from seqsim.rules.cells import column_name
from seqsim.rules.grid.notation import Notation

_DECORATION = re.compile(r"(?<![\d.])0+(?=\d)|(\.0|ST|ND|RD|TH)?[.:)\]]*$")
_LONGEST_LABEL = 40
_ROMAN = "I II III IV V VI VII VIII IX X XI XII XIII XIV XV XVI"


def are_headings(labels: Sequence[str], notation: Notation[Any]) -> bool:
    """Whether the labels count, and cannot all be cells."""
    return counts(labels) and notation.count(labels) < len(labels)


def are_column_headings(labels: Sequence[str], notation: Notation[Any]) -> bool:
    """The same, but the first label may stand over the row headings."""
    return are_headings(labels, notation) or are_headings(labels[1:], notation)


def counts(labels: Sequence[str]) -> bool:
    """Whether these are 1, 2, 3 or A, B, C or the like, each after the same text if any."""
    if any(len(label) > _LONGEST_LABEL for label in labels):
        return False
    plain = [_DECORATION.sub("", label.upper()) for label in labels]
    return len(plain) > 1 and any(
        plain == [plain[0].removesuffix(series[0]) + each for each in series]
        for series in _series(len(plain))
    )


def _series(length: int) -> Iterator[list[str]]:
    places = range(length)
    yield [column_name(place) for place in places]
    yield [str(place) for place in places]
    yield [str(place + 1) for place in places]
    yield [str((place + 1) % 10) for place in places]
    yield [str(length - place) for place in places]
    yield _ROMAN.split()[:length]
