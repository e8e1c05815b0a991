"""The pairings as a grid of entrants against opponents."""

from collections import defaultdict
from typing import NamedTuple

from seqsim.stats.results import Results


class Cell(NamedTuple):
    """An entrant's score in its games with one opponent, and whether it could as well be even."""

    score: float
    could_be_even: bool


class Matrix(NamedTuple):
    """Names in the order of the standings, and a cell for each row and column that met."""

    rows: list[str]
    columns: list[str]
    cells: dict[tuple[str, str], Cell]


def score_matrix(results: Results) -> Matrix:
    """Each entrant's score against each other. A gauntlet's smaller group forms the columns."""
    by_pair: dict[tuple[str, str], list[Cell]] = defaultdict(list)
    for entrant, opponents, _, score, low, high in results.pairings.iter_rows():
        for opponent in opponents:
            by_pair[entrant, opponent].append(Cell(score, low <= results.even <= high))
    cells = {pair: _pooled(parts) for pair, parts in by_pair.items()}
    names: list[str] = results.standings["entrant"].to_list()
    met_leader = [name for name in names if (names[0], name) in cells]
    rest = [name for name in names if name not in met_leader]
    columns, rows = sorted((met_leader, rest), key=len)
    two_groups = all((entrant in columns) != (opponent in columns) for entrant, opponent in cells)
    if results.gauntlet and two_groups:
        return Matrix(rows, columns, cells)
    return Matrix(names, names, cells)


def _pooled(parts: list[Cell]) -> Cell:
    """With three sides or more, two entrants share several pairings, all of one size."""
    score = sum(part.score for part in parts) / len(parts)
    return Cell(score, all(part.could_be_even for part in parts))
