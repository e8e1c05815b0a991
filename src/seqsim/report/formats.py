"""How numbers and users' text are written, on the terminal and in charts alike."""

import os
import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import count, takewhile
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from seqsim.stats.intervals import Interval

COULD_BE_EVEN = "? marks a score that could be even."
SHORT_NAME_WIDTH = 22
MOST_ROOMY_COLUMNS = 8  # A wider crosstable drops its decimals.

_MOST_DECIMALS = 4
_LEAST_PERCENTAGE = 1e-4
_LONGEST_ODDS = 10**12
_PATH = re.compile(r"(?<![^\s'\"(\[=+,])(?:~|[A-Za-z]:)?[/\\]\w[^\n]{0,300}")
_HOME = re.compile(
    r"""(~|[A-Za-z]:|/home|/Users)[/\\]+
    (([^\s/\\'".]+[ ])*[^\s/\\'"]+[/\\]+)*  # A word with a full stop ends a folder's name.""",
    re.VERBOSE,
)
_SECRET_SEED = re.compile(r"(?<=[Ss]eed )\d{24}")


def percent(share: float, decimals: int = 1) -> str:
    """'53.0%'."""
    return f"{share:.{decimals}%}"


def decimals_for(estimate: "Interval") -> int:
    """The fewest decimals of a percentage, from one up, at which the two bounds differ."""
    for decimals in range(1, _MOST_DECIMALS):
        if percent(estimate.low, decimals) != percent(estimate.high, decimals):
            return decimals
    return _MOST_DECIMALS


def bounds(estimate: "Interval", decimals: int | None = None) -> str:
    """'52.8–53.2%', or '-0.2 to 0.3%' where a dash would read as a sign."""
    decimals = decimals_for(estimate) if decimals is None else decimals
    joiner = " to " if estimate.low < 0 else "–"
    return f"{100 * estimate.low:.{decimals}f}{joiner}{percent(estimate.high, decimals)}"


def interval(estimate: "Interval") -> str:
    """'53.0% (52.8–53.2%)'."""
    return "{} ({})".format(*share_cells(estimate))


def share_cells(share: "Interval") -> tuple[str, str]:
    """'53.0%' and '52.8–53.2%'."""
    return percent(share.value, decimals_for(share)), bounds(share)


def points(change: "Interval") -> tuple[str, str]:
    """A change and its bounds in percentage points: '+3.0' and '+2.4 to +3.6'."""
    decimals = min(decimals_for(change), 2)
    value, low, high = (f"{100 * bound:+z.{decimals}f}" for bound in change)
    return value, f"{low} to {high}"


def chance_text(chance: Fraction | float) -> str:
    """'24.65%', or '1 in 147,000' where that would show no figure."""
    if not 0 < chance < _LEAST_PERCENTAGE:
        return percent(float(chance), 2)
    if chance * _LONGEST_ODDS < 1:
        return "under 1 in 10¹²"
    return f"1 in {float(f'{float(1 / chance):.3g}'):,.0f}"


def crosstable_cell(score: "Interval", even: float, columns: int) -> str:
    """'53.0' or '50.4?'."""
    decimals = int(columns <= MOST_ROOMY_COLUMNS)
    return f"{100 * score.value:.{decimals}f}{'' if score.excludes(even) else '?'}"


def meeting(sides: int) -> str:
    """Which games a crosstable's cell is of."""
    return "against the column" if sides == 2 else "with the column at the table"


def signed(number: float) -> str:
    """'+83', '-12', '0'."""
    return f"{round(number):+,}" if round(number) else "0"


def signed_bounds(estimate: "Interval") -> str:
    """'-12 to +83'."""
    return f"{signed(estimate.low)} to {signed(estimate.high)}"


def duration(seconds: float) -> str:
    """'1.2 s', '35 ms' or '8.0 µs'."""
    unit, size = ("s", 1) if seconds >= 1 else ("ms", 1e-3) if seconds >= 1e-3 else ("µs", 1e-6)
    return f"{seconds / size:,.{int(seconds < 10 * size)}f} {unit}"


def printable(text: str) -> str:
    """The text on one line, with control characters spelt out so that nothing obeys them."""
    return printable_line(" ".join(text.split()))


def printable_line(line: str) -> str:
    """The same for a line of code, whose spaces stay as they are."""
    return "".join(
        character if character.isprintable() else character.encode("unicode_escape").decode()
        for character in line.expandtabs()
    )


def without_folders(text: str) -> str:
    """The text with each absolute path cut to its last part, for a file that may be sent on.

    So that a line of code keeps its slashes, a path starts in a home or in a folder that exists.
    """
    parts, done = [], 0
    while found := _PATH.search(text, done):
        parts.append(text[done : found.start()])
        cut = _length_of_folders(found[0])
        parts.append("" if cut else found[0][0])
        done = found.start() + max(cut, 1)
    return "".join([*parts, text[done:]])


def _length_of_folders(path: str) -> int:
    folders = (path[: it.end()] for it in re.finditer(r"(?<=.)[/\\]", path))
    home = _HOME.match(path)
    return max([home.end() if home else 0, *map(len, takewhile(os.path.isdir, folders))])


def without_secrets(text: str) -> str:
    """Without folders, or a secret seed, which --reuse would deal from again."""
    return _SECRET_SEED.sub("SECRET", without_folders(text))


def shareable(text: str) -> str:
    """Printable, and without those."""
    return without_secrets(printable(text))


def short_names(names: Sequence[str], width: int) -> list[str]:
    """Printable names of at most `width` characters, cut so that they still differ if they can."""
    whole = [shareable(name) for name in names]
    cuts = [_cut_middle(name, width) for name in whole]
    short = []
    for name, cut in zip(whole, cuts, strict=True):
        alike = [other for other, its_cut in zip(whole, cuts, strict=True) if its_cut == cut]
        short.append(cut if len(set(alike)) == 1 else _cut_around(name, alike, width))
    return short


def _cut_around(name: str, alike: list[str], width: int) -> str:
    """The part of a name around the first place where it differs from those like it."""
    shared = next(at for at in count() if len({other[at : at + 1] for other in alike}) > 1)
    start = max(shared - width // 2, 0)
    text = f"…{name[start:]}" if start else name
    return text if len(text) <= width else f"{text[: width - 1]}…"


def _cut_middle(text: str, width: int) -> str:
    if len(text) <= width:
        return text
    head = (width - 1) // 2
    return f"{text[:head]}…{text[head + 1 - width :]}"
