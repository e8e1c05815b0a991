"""Reads a position as a person describes it, and sets it up, or says why no game could reach it."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from seqsim.arguments import is_list_of, plain, wrong_type
from seqsim.engine.board.chips import occupy
from seqsim.engine.board.state import ALL_DIRECTIONS, MARGIN
from seqsim.engine.board.state import FREE as FREE_OWNER
from seqsim.engine.table import NONE
from seqsim.errors import InputError, blaming
from seqsim.games.display.board_picture import COLOURS, Cell, read_picture
from seqsim.games.sequence.constants import MAX_GOAL
from seqsim.games.sequence.play.chips import count_and_lock, credit_sequence, lock_line, place_chip
from seqsim.games.sequence.play.hands import add_to_hand, redeal_unseen
from seqsim.games.sequence.play.moves import find_options
from seqsim.games.sequence.play.state import State, layout_at
from seqsim.games.sequence.rules import FREE, SequenceRules
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.games.spec import Drawn
from seqsim.kernels.jit import entry
from seqsim.rules.cards import card_reader, cell_name, parse_cell
from seqsim.rules.grid import Notation, read_cells, read_grid
from seqsim.rules.text import DASHES, as_shown, quoted, read_file
from seqsim.wording import counted

_LETTERS = [colour[0] for colour in COLOURS]
_NO_CHIP = {*".·•∙-_*#0", *DASHES, "", "**", "##", "0.0", "0,0", "free"}
_OWN_COLOUR = re.compile(rf"You are ({'|'.join(COLOURS)})\.")  # The top of a pasted screen.
_OWN_GOAL = re.compile(rf"({'|'.join(COLOURS)}) \d of ([1-{MAX_GOAL}])\b")
_LONGEST_DRAWING = 100_000

_SEPARATORS = re.compile(r"[\s,;|]+")


class DrawnChips(NamedTuple):
    """What a drawing shows."""

    sides: dict[Cell, int]  # The side on each covered cell.
    locked: frozenset[Cell]
    own_colour: str | None = None  # A pasted screen says whose it is, and any goals that differ.
    goals: tuple[tuple[str, int], ...] = ()


def read_drawing(drawing: object, rules: SequenceRules) -> DrawnChips:
    """Reads a text, a file, a list of rows or a list of lists.

    `.` is empty, `b` a blue chip and `B` a locked one. A board that seqsim printed will do too.
    """
    notation = Notation(_read_mark, (len(rules.board), len(rules.board[0])))
    if isinstance(drawing, os.PathLike):
        text = read_file(Path(drawing))
        with blaming(drawing):
            return read_drawing(text, rules)
    rows = plain(drawing, "drawing")
    if is_list_of(list, rows):
        return _chips(read_cells(rows, notation))
    text = "\n".join(rows) if is_list_of(str, rows) else rows
    if not isinstance(text, str):
        raise wrong_type("drawing", "text, a list of rows, a list of lists or a Path", drawing)
    if len(text) > _LONGEST_DRAWING:
        raise InputError("That is too long to be a drawing of a board. Keep the board alone.")
    text = as_shown(text)
    marks = read_picture(text, rules.faces()) or read_grid(text, notation)[0]
    named = _OWN_COLOUR.search(text)
    if not named:
        return _chips(marks)
    goals = tuple((colour, int(goal)) for colour, goal in _OWN_GOAL.findall(text))
    return _chips(marks)._replace(own_colour=named[1], goals=goals)


def _read_mark(text: str) -> str:
    mark = text.strip()
    if mark.lower() in _LETTERS:
        return mark
    if mark.lower() in _NO_CHIP:
        return "."
    raise InputError(
        f"{quoted(mark)} is not a mark. Write . for no chip, b, g, r or y for a chip, "
        "and a capital for a locked one."
    )


def _chips(rows: Sequence[Sequence[str]]) -> DrawnChips:
    marks = {
        (row, column): mark
        for row, cells in enumerate(rows)
        for column, mark in enumerate(cells)
        if mark != "."
    }
    sides = {cell: _LETTERS.index(mark.lower()) for cell, mark in marks.items()}
    return DrawnChips(sides, frozenset(cell for cell, mark in marks.items() if mark.isupper()))


@dataclass(frozen=True)
class PositionSpec:
    """What the seat to move can see."""

    chips: dict[Cell, int]  # The side on each covered cell.
    hand: list[str]
    seat: int = 0
    # Finished Sequences are always locked. These say which five, where a run leaves a choice.
    locked: frozenset[Cell] = frozenset()
    discards: list[str] = field(default_factory=list)
    colours: Sequence[str] = COLOURS  # What messages call each side.
    goals: dict[int, int] = field(default_factory=dict)  # By side, in place of the rules'.
    face_up: list[str] = field(default_factory=list)
    known: list[str] = field(default_factory=list)  # What the next seat has taken, and still holds.


def drawn_spec(drawn: Drawn, stepper: SequenceStepper) -> PositionSpec:
    """The position that a drawing and its cards describe."""
    rules, table = stepper.rules, stepper.table
    chips, locked, *_ = read_drawing(drawn.drawing, rules)
    spec = PositionSpec(chips, parse_cards(drawn.hand, rules), drawn.seat, locked)
    face_up, known = (parse_cards(cards, rules) for cards in (drawn.face_up, drawn.known))
    spec = replace(spec, face_up=face_up, known=known)
    if drawn.discards is not None:
        return replace(spec, discards=parse_cards(drawn.discards, rules))
    guessed = replace(spec, seat=drawn.seat % table.players, colours=COLOURS[: table.sides])
    return replace(spec, discards=likely_discards(guessed, rules, table.players))


def parse_cards(cards: str | Iterable[str], rules: SequenceRules) -> list[str]:
    """Cards from text such as '7H JD 2♠'. Names with spaces in them need commas between."""
    read = card_reader(rules.deck)
    if not isinstance(cards, str):
        return [read(card) for card in cards]
    has_long_names = any(" " in name for name in rules.deck)
    typed = re.split(r"[,;]", cards) if has_long_names else _SEPARATORS.split(cards)
    return [read(card) for card in typed if card.strip()]


def parse_cells(cells: str, rules: SequenceRules) -> list[Cell]:
    """Cells from text such as 'C5 D5, e5'."""
    height, width = len(rules.board), len(rules.board[0])
    return [parse_cell(cell, height, width) for cell in _SEPARATORS.split(cells) if cell]


def likely_discards(spec: PositionSpec, rules: SequenceRules, players: int) -> list[str]:
    """A guess at the discards: the card under each chip, and Jacks in proportion to those."""
    unseen = Counter(rules.deck) - Counter([*spec.hand, *spec.face_up, *spec.known])
    played = Counter(rules.board[row][column] for row, column in spec.chips) & unseen
    ordinary = unseen.total() - sum(unseen[jack] for jack in (*rules.wild, *rules.remove))
    share = played.total() / max(ordinary, 1)
    for jacks in (rules.wild, rules.remove):
        copies = [jack for jack in jacks for _ in range(unseen[jack])]
        played.update(copies[: round(share * len(copies))])
    # If the other hands could not be dealt from the rest, there has been a reshuffle.
    sides = min(len(spec.colours), players)
    hands = rules.hands_for(players, sides) * (players // sides)
    has_reshuffled = (unseen - played).total() < sum(hands) - hands[spec.seat]
    return [] if has_reshuffled and rules.reshuffle else list(played.elements())


def set_up_position(stepper: SequenceStepper, spec: PositionSpec, deal: int = 0) -> None:
    """Sets up a position, deals the other hands from the unseen cards, and begins the turn."""
    arrange(stepper, spec, deal)
    stepper.start()


def arrange(stepper: SequenceStepper, spec: PositionSpec, deal: int = 0) -> None:
    """The same, but the hand stays as it was given: no dead card is turned in."""
    game = stepper.table
    stepper.shuffle(deal)
    if spec.seat not in range(game.players):
        raise InputError(f"There is no seat {spec.seat}: they run from 0 to {game.players - 1}.")
    game.seat, game.side = spec.seat, spec.seat % game.sides
    for side, goal in spec.goals.items():
        game.goals[side] = goal
    _put_chips(stepper, spec)
    _lock_sequences(stepper, spec)
    _give_cards(stepper, spec)
    game.event_count = 0  # Nothing is known of how it came about.
    _open_turn(game)


def _put_chips(stepper: SequenceStepper, spec: PositionSpec) -> None:
    rules, game = stepper.rules, stepper.table
    for (row, column), side in spec.chips.items():
        name, is_corner = cell_name(row, column), rules.board[row][column] == FREE
        if side >= game.sides:
            raise InputError(
                f"{name} holds a {spec.colours[side]} chip, but there are only {game.sides} "
                "sides. Remove it, or give more players and sides."
            )
        if is_corner and rules.corners != "claimed":
            raise InputError(f"{name} is a {rules.corners} corner, which takes no chip. Remove it.")
        if not is_corner and game.chips_left[side] == 0:
            supply = rules.chips_for(side)
            raise InputError(f"{spec.colours[side].title()} has only {supply} chips. Remove some.")
        _put(game, row * stepper.layout.width + column, side)


def _lock_sequences(stepper: SequenceStepper, spec: PositionSpec) -> None:
    game, layout = stepper.table, stepper.layout
    _lock_as_given(stepper, spec)
    for (row, column), side in spec.chips.items():
        count_and_lock(game, row * layout.width + column, side, ALL_DIRECTIONS)
    for cell in sorted(spec.locked):
        if game.owner[cell[0] * layout.width + cell[1]] == FREE_OWNER:
            continue  # People name a Sequence's corner along with its chips.
        if cell not in spec.chips or not stepper.in_capitals(cell[0] * layout.width + cell[1]):
            raise InputError(
                f"{cell_name(*cell)} is given as locked, but is not one of the {layout.line} chips "
                "of a finished Sequence. Lock all of a Sequence and no more, or none."
            )
    for side in range(game.sides):
        if {game.owner[cell] for cell in stepper.rules.heart_cells} == {side}:
            raise InputError(f"The game is already won: {spec.colours[side]} has the heart.")
        if game.sequences[side] >= game.goals[side]:
            sequences = counted(int(game.sequences[side]), "Sequence")
            raise InputError(f"The game is already won: {spec.colours[side]} has {sequences}.")


def _lock_as_given(stepper: SequenceStepper, spec: PositionSpec) -> None:
    rules, game = stepper.rules, stepper.table
    geometry = rules.geometry

    def is_fixed(cell: Cell, side: int) -> bool:
        if rules.board[cell[0]][cell[1]] == FREE:
            return rules.corners == "free" or spec.chips.get(cell) == side
        return cell in spec.locked and spec.chips.get(cell) == side

    for side in {spec.chips[cell] for cell in spec.locked if cell in spec.chips}:
        for ray, (_, cells) in enumerate(geometry.rays):
            fixed = [is_fixed(divmod(cell, geometry.width), side) for cell in cells]
            start = 0
            while start + rules.line <= len(cells):
                if all(fixed[start : start + rules.line]):
                    credit_sequence(game, ray, side, MARGIN + start)
                    lock_line(game, ray, side, MARGIN + start)
                    start += rules.line - 2  # The next may share one space.
                start += 1


def _give_cards(stepper: SequenceStepper, spec: PositionSpec) -> None:
    game, deck = stepper.table, stepper.rules.deck
    sizes = [int(game.opening_size[seat]) for seat in range(game.players)]
    dealt = sizes[spec.seat]
    if not 0 < len(spec.hand) <= dealt:
        whose = "a" if len(set(sizes)) == 1 else f"{spec.colours[game.side]}'s"
        raise InputError(
            f"With {game.players} players {whose} hand holds 1 to {dealt} cards, "
            f"not {len(spec.hand)}."
        )
    _lay_out_draft(stepper, spec)
    seen = [*spec.hand, *spec.discards, *spec.face_up, *spec.known]
    for name, copies in Counter(seen).items():
        if copies > deck[name]:
            holder = "The hand and the discards hold" if name in spec.discards else "The hand holds"
            holder = "There are" if name in (*spec.face_up, *spec.known) else holder
            raise InputError(
                f"{holder} {counted(copies, 'copy', 'copies')} of {name}, "
                f"and the deck has {deck[name]}. Remove one."
            )
    unseen = sum(deck.values()) - len(seen) + len(spec.known)
    if unseen < sum(sizes) - dealt:
        raise InputError("There are too many discards: too few cards are left for the other hands.")
    game.hand_size[: game.players] = sizes
    game.hand_size[spec.seat] = 0
    for name in spec.hand:
        _give(game, stepper.cards.index(name))
    for name in spec.discards:
        game.discarded[stepper.cards.index(name)] += 1
    redeal_unseen(game)


def _lay_out_draft(stepper: SequenceStepper, spec: PositionSpec) -> None:
    game, row = stepper.table, stepper.rules.draft
    following = (spec.seat + 1) % game.players
    if not row and (spec.face_up or spec.known):
        raise InputError("These rules have no draft, so no card is face up. Give --rules draft.")
    is_late = 2 * len(spec.discards) > stepper.layout.deck_size  # Then the row may have run short.
    if row and not (1 if is_late else row) <= len(spec.face_up) <= row:
        raise InputError(f"Give the {row} cards that lie face up, not {len(spec.face_up)}.")
    if len(spec.known) > game.opening_size[following]:
        raise InputError("The next player cannot hold so many known cards. Leave some out.")
    game.face_up_count = len(spec.face_up)
    for name in spec.face_up:
        game.face_up[stepper.cards.index(name)] += 1
    for name in spec.known:
        game.known[stepper.cards.index(name), following] += 1


@entry
def _put(game: State, cell: int, side: int) -> None:
    if layout_at(game.layout).card_at[cell] == NONE:
        occupy(game, cell, side)
    else:
        place_chip(game, cell, side)


@entry
def _give(game: State, card: int) -> None:
    add_to_hand(game, game.seat, card)


@entry
def _open_turn(game: State) -> None:
    game.may_exchange = layout_at(game.layout).exchange
    find_options(game)
