"""Puts a described position on a table, or says why no game could have come to it."""

from collections import Counter

from seqsim.engine.board.chips import occupy
from seqsim.engine.board.state import ALL_DIRECTIONS, MARGIN
from seqsim.engine.board.state import FREE as FREE_OWNER
from seqsim.engine.table import NONE
from seqsim.errors import InputError
from seqsim.games.display.board_picture import Cell
from seqsim.games.sequence.play.chips import count_and_lock, credit_sequence, lock_line, place_chip
from seqsim.games.sequence.play.hands import add_to_hand, redeal_unseen
from seqsim.games.sequence.play.moves import find_options
from seqsim.games.sequence.play.state import State, layout_at
from seqsim.games.sequence.position.spec import PositionSpec
from seqsim.games.sequence.rules import FREE
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.kernels.jit import entry
from seqsim.rules.cells import cell_name
from seqsim.wording import counted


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
    for name, copies in Counter([*spec.hand, *spec.discards]).items():
        if copies > deck[name]:
            holder = "The hand and the discards hold" if name in spec.discards else "The hand holds"
            raise InputError(
                f"{holder} {counted(copies, 'copy', 'copies')} of {name}, "
                f"and the deck has {deck[name]}. Remove one."
            )
    unseen = sum(deck.values()) - len(spec.hand) - len(spec.discards)
    if unseen < sum(sizes) - dealt:
        raise InputError("There are too many discards: too few cards are left for the other hands.")
    game.hand_size[: game.players] = sizes
    game.hand_size[spec.seat] = 0
    for name in spec.hand:
        _give(game, stepper.cards.index(name))
    for name in spec.discards:
        game.discarded[stepper.cards.index(name)] += 1
    redeal_unseen(game)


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
