"""What can be counted on a Sequence board."""

from collections import Counter

from seqsim.games.odds import Fact
from seqsim.games.sequence.odds.fewest_chips import SearchTooLongError, fewest_chips
from seqsim.games.sequence.rules import FREE, SequenceRules
from seqsim.wording import counted

_TIMES = {1: "once", 2: "twice"}


def corners_of(rules: SequenceRules) -> set[int]:
    """The cells that show no card."""
    names = [name for row in rules.board for name in row]
    return {cell for cell, name in enumerate(names) if name == FREE}


def usable_lines(rules: SequenceRules) -> list[tuple[int, ...]]:
    """Every line but those through a blocked corner."""
    blocked = corners_of(rules) if rules.corners == "blocked" else set()
    return [line for line in rules.geometry.lines if blocked.isdisjoint(line)]


def board_facts(rules: SequenceRules) -> list[Fact]:
    """The spaces and the lines."""
    corners, lines = corners_of(rules), usable_lines(rules)
    shown = Counter(name for row in rules.board for name in row if name != FREE)
    cards = counted(len(shown), "card")
    if len(repeats := set(shown.values())) == 1:
        (times,) = repeats
        cards += f", each {_TIMES.get(times, f'{times} times')}"
    through_corners = sum(not corners.isdisjoint(line) for line in lines)
    return [
        Fact("spaces", "Spaces", sum(map(len, rules.board))),
        Fact("card-spaces", "Spaces that show a card", shown.total(), cards),
        Fact("free-corners", f"{rules.corners.capitalize()} corners", len(corners)),
        Fact("lines", f"Lines of {rules.line}", len(lines)),
        Fact("corner-lines", "Lines through a corner", through_corners),
    ]


def chip_facts(rules: SequenceRules, goal: int, name: str) -> tuple[list[Fact], list[str]]:
    """The fewest chips that reach a goal, and a remark on each such count that cannot be had."""
    corners, lines = corners_of(rules), usable_lines(rules)
    searches = {(name, "without corners"): [line for line in lines if corners.isdisjoint(line)]}
    most_corners = max(len(corners.intersection(line)) for line in lines)
    # Whether both corners of one line can be claimed depends on the order of play.
    if most_corners == 1 or (most_corners and rules.corners == "free"):
        searches[f"{name}-corners", "with corners"] = lines
    sequences = counted(goal, "Sequence")
    facts, remarks = [], []
    for (fact_id, how), allowed in searches.items():
        try:
            chips = fewest_chips(allowed, corners, goal)
        except SearchTooLongError:
            remarks.append(f"There are too many ways to lay {sequences} {how} to try them all.")
            continue
        if chips is None:
            remarks.append(f"The board has no room for {sequences} {how}.")
        else:
            facts.append(Fact(fact_id, f"Fewest chips for {sequences} {how}", chips))
    return facts, remarks
