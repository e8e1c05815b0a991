"""The exact odds of Sequence Dice: the rolls, and the lines of the board."""

from collections.abc import Collection
from fractions import Fraction
from itertools import product

from seqsim.games.dice.constants import DIE_FACES, LUCKY_ROLLS, REMOVING_ROLL, ROLLS, WILD_ROLL
from seqsim.games.dice.rules import BOARD_NUMBERS, DiceRules
from seqsim.games.odds import Chance, Fact, Odds, OddsTable, lines_through_cells

THROWS = tuple(product(range(1, DIE_FACES + 1), repeat=2))
# By id: what the rolls let a player do, and the rolls.
EFFECTS = {
    "effect-place": ("3 to 9: a chip on that number", set(BOARD_NUMBERS) - set(LUCKY_ROLLS)),
    "effect-again": ("2 or 12: a chip, and roll again", set(LUCKY_ROLLS)),
    "effect-remove": ("10: remove a chip", {REMOVING_ROLL}),
    "effect-wild": ("11: a chip anywhere", {WILD_ROLL}),
}


def find_odds(rules: DiceRules, players: int, sides: int) -> Odds:
    """The counts and chances of these rules, which are the same at any table."""
    lines, cells = rules.geometry.lines, len(rules.numbers)
    safe = cells - len(rules.cells_for(REMOVING_ROLL))
    rolls = [Chance(f"roll-{roll}", f"A roll of {roll}", _chance_of([roll])) for roll in ROLLS]
    effects = [Chance(name, text, _chance_of(sums)) for name, (text, sums) in EFFECTS.items()]
    return Odds(
        trial="roll",
        facts=[
            Fact("spaces", "Spaces", cells),
            Fact("safe-spaces", f"Spaces that a {REMOVING_ROLL} cannot clear", safe),
            Fact("lines", f"Lines of {rules.line}", len(lines)),
        ],
        tables=[
            OddsTable(
                "rolls",
                "The rolls",
                "The chance of each sum of two dice.",
                "Roll",
                [str(roll) for roll in ROLLS],
                {"Chance": rolls},
            ),
            OddsTable(
                "roll-effects",
                "What a roll does",
                "The chance of each kind of turn, whether or not the board allows its move.",
                "Roll",
                [effect.meaning for effect in effects],
                {"Chance": effects},
            ),
        ],
        lines_through=lines_through_cells(lines, cells),
        controls=[
            Chance(
                f"dice-{first}-{second}", f"A {first}, then a {second}", Fraction(1, len(THROWS))
            )
            for first, second in THROWS
        ],
    )


def _chance_of(rolls: Collection[int]) -> Fraction:
    return Fraction(sum(sum(throw) in rolls for throw in THROWS), len(THROWS))
