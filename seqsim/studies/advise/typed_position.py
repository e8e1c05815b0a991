"""Builds the position that `advise` is asked about from what a person typed or drew."""

from dataclasses import dataclass, replace
from pathlib import Path

from seqsim.errors import InputError
from seqsim.games.display.board_picture import COLOURS, Cell
from seqsim.games.sequence.position.drawing import DrawnChips, read_drawing
from seqsim.games.sequence.position.spec import (
    PositionSpec,
    likely_discards,
    parse_cards,
    parse_cells,
)
from seqsim.games.sequence.rules import SequenceRules
from seqsim.rules.cells import cell_name
from seqsim.wording import listed

_CHIP_OPTIONS = ("--mine", "--theirs", "--third")


@dataclass(frozen=True)
class TypedPosition:
    """The options that describe a position, as they were typed."""

    hand: str
    chips: tuple[str, str, str] = ("", "", "")  # Mine, the next side's and the third side's.
    locked: str = ""
    discards: str | None = None  # None if they are to be guessed.
    drawing: Path | None = None
    colour: str | None = None  # None for the one that the drawing names, or else blue.


def read_position(
    typed: TypedPosition, rules: SequenceRules, players: int | None, sides: int | None
) -> tuple[PositionSpec, int]:
    """The spec, which has a colour for each side, and the number of players."""
    pasted = read_drawing(typed.drawing, rules) if typed.drawing else DrawnChips({}, frozenset())
    drawn = {cell: COLOURS[side] for cell, side in pasted.sides.items()}
    own = typed.colour or pasted.own_colour or _default_colour(set(drawn.values()))
    seen = {own, *drawn.values()}
    fewest = max(len(seen), len(_CHIP_OPTIONS) if typed.chips[-1].strip() else 0)
    players, sides = rules.table(players, sides or _fewest_sides(rules, players, fewest))
    if sides < fewest:
        raise InputError(
            f"The position has {fewest} sides, but {players} players in {sides} sides were "
            "given. Change --players and --sides, or leave out a side's chips."
        )
    unseen = [colour for colour in COLOURS if colour not in seen]
    colours = sorted([*seen, *unseen][:sides], key=COLOURS.index)
    seat = colours.index(own)
    chips = {cell: colours.index(colour) for cell, colour in drawn.items()}
    _add_typed_chips(chips, typed, rules, seat, sides)
    locked = pasted.locked | frozenset(parse_cells(typed.locked, rules))
    goals = {colours.index(colour): goal for colour, goal in pasted.goals if colour in colours}
    hand = parse_cards(typed.hand, rules)
    spec = PositionSpec(chips, hand, seat, locked, colours=colours, goals=goals)
    if typed.discards is None:
        return replace(spec, discards=likely_discards(spec, rules, players)), players
    return replace(spec, discards=parse_cards(typed.discards, rules)), players


def _default_colour(drawn: set[str]) -> str:
    """Blue, unless that would seat the person as a stranger at other sides' game."""
    if len(drawn) > 1 and COLOURS[0] not in drawn:
        chips = listed(sorted(drawn, key=COLOURS.index))
        raise InputError(f"The drawing has only {chips} chips. Say your colour with --colour.")
    return COLOURS[0]


def _fewest_sides(rules: SequenceRules, players: int | None, at_least: int) -> int | None:
    possible = rules.side_counts if players is None else rules.sides_for(players)
    return min((sides for sides in possible if sides >= at_least), default=None)


def _add_typed_chips(
    chips: dict[Cell, int], typed: TypedPosition, rules: SequenceRules, seat: int, sides: int
) -> None:
    given_in = dict.fromkeys(chips, "the drawing")
    for turn, (option, cells) in enumerate(zip(_CHIP_OPTIONS, typed.chips, strict=True)):
        for cell in parse_cells(cells, rules):
            if given_in.get(cell) == option:
                raise InputError(f"{cell_name(*cell)} is in {option} twice. Remove one.")
            if cell in given_in:
                raise InputError(
                    f"{cell_name(*cell)} has two chips: one in {given_in[cell]} and another in "
                    f"{option}. Remove one."
                )
            chips[cell], given_in[cell] = (seat + turn) % sides, option
