"""Follows a game at a real table from what one player enters, so as to advise as in a live one.

The engine plays every move. Since the other hands are unknown, whoever moves is lent every card
that it might hold, and each card that the engine draws is changed for the one that really came.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from seqsim.engine.table import NONE, pack_move
from seqsim.errors import InputError
from seqsim.games.display.board_picture import Cell
from seqsim.games.sequence import helpers
from seqsim.games.sequence.play.hands import redeal_unseen, unseen_by
from seqsim.games.sequence.play.moves import find_options
from seqsim.games.sequence.play.state import CARD_WORDS, PASS, Move
from seqsim.games.sequence.play.turn import step
from seqsim.games.sequence.position import PositionSpec, arrange, likely_discards
from seqsim.games.sequence.rules import SequenceRules
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.kernels.instructions import words_of
from seqsim.plans.options import TableSetup
from seqsim.studies.play import PersonsGame

Wanted = Literal["chips", "hand", "row", "move", "draw", "turn_up"]
_PASS = Move(PASS, NONE, NONE)


class Entry(NamedTuple):
    """Something that the player has told. Places are counted from them, to the left."""

    kind: Literal["chip", "first", "card", "move", "reshuffle"]
    number: int = 0  # A cell, the place that moves first, a card or a packed move.
    place: int = 0  # Whose chip.


class RealTable(PersonsGame):
    """It asks for any chips and who is to move, then for the hand, and then for each move."""

    def __init__(self, setup: TableSetup, colours: Sequence[str]) -> None:
        """`colours` go round the table, from the player's own."""
        assert isinstance(setup.rules, SequenceRules)
        self.setup, self._rules, self._by_place = setup, setup.rules, list(colours)
        self.stepper = SequenceStepper(setup.rules, setup.players, setup.sides, setup.seed)
        self.colours = list(colours)
        self.replay([])

    @property
    def can_undo(self) -> bool:
        """Whether anything has been entered."""
        return bool(self.entries)

    def enter(self, entry: Entry) -> None:
        """Takes in what comes next. If that cannot be, it raises InputError and changes nothing."""
        try:
            self._take(entry)
        except InputError:
            self.replay(self.entries)
            raise
        self.entries.append(entry)

    def undo(self) -> None:
        """Forgets the last entry."""
        self.replay(self.entries[:-1])

    def replay(self, entries: Sequence[Entry]) -> None:
        """Starts again, with these entries."""
        self.wanted: Wanted = "chips"
        self.hand, self.row, self.turns, self._chips = (
            list[int](),
            list[int](),
            [],
            dict[Cell, int](),
        )
        self._locked = frozenset[Cell]()  # Of a longer run, the chips that were entered first.
        self._seat_the_player(0)
        self._arrange()
        for entry in entries:
            self._take(entry)
        self.entries = list(entries)

    def possible_cards(self) -> list[int]:
        """Those of which a copy is neither in the player's hand nor face up."""
        copies, shown = self.stepper.layout.copies, self.hand + self.row
        return [card for card in range(len(self.stepper.cards)) if shown.count(card) < copies[card]]

    def possible_moves(self) -> list[Move]:
        """Of whoever is to move, likeliest first. Those with a card that seems gone come last."""
        stepper, game = self.stepper, self.stepper.table
        if self.wanted != "move" or self.is_over:
            return []
        is_lent = game.seat != self.seat and not game.taking
        if is_lent:
            size = self._lend_cards()
        moves = stepper.legal_moves() + helpers.exchanges(stepper.view)
        if is_lent:
            game.hand_size[game.seat] = size
            self._settle()
            moves = sorted(
                {*moves, _PASS},
                key=lambda it: (
                    self._seems_gone(it.card),
                    helpers.is_jack(stepper.view, it.card),
                    it,
                ),
            )
        return moves

    def _take(self, entry: Entry) -> None:
        kind, number, place = entry
        cells, wanted = self.stepper.layout.cells, self.wanted
        if (kind, wanted) == ("chip", "chips") and number in range(cells) and place >= 0:
            cell = divmod(number, self.stepper.layout.width)
            if self._chips.pop(cell, None) != place:
                self._chips[cell] = place
            locked = {
                it
                for it in self._chips
                if self.stepper.in_capitals(it[0] * self.stepper.layout.width + it[1])
            }
            self._locked = frozenset(() if self.stepper.in_capitals(number) else locked)
            self._arrange()
        elif (kind, wanted) == ("first", "chips") and number in range(self.setup.players):
            self._seat_the_player(-number % self.setup.players)
            self._arrange()
            self.wanted = "hand"
        elif kind == "card" and wanted not in ("chips", "move") and number in self.possible_cards():
            self._take_card(number)
        elif kind == "move" and self.stepper.move_of(number) in self.possible_moves():
            self._make(self.stepper.move_of(number))
        elif kind == "reshuffle" and wanted in ("move", "draw", "turn_up"):
            self.stepper.table.discarded[:] = 0
            self._settle()
        else:
            raise InputError("That cannot come next. Look at the table again, or undo.")

    def _seat_the_player(self, seat: int) -> None:
        """Seat 0 moves first, as in any other game."""
        sides = self.setup.sides
        self.seat = seat
        self.colours[:] = [self._by_place[(side - seat) % sides] for side in range(sides)]

    def _arrange(self) -> None:
        """Until the player's cards are known, any will do."""
        cards, sides = self.stepper.cards, self.setup.sides
        hand, row = self.hand or [0], self.row or list(range(1, 1 + self._rules.draft))
        spec = PositionSpec(
            {cell: (self.seat + place) % sides for cell, place in self._chips.items()},
            [cards[card] for card in hand],
            self.seat,
            self._locked,
            colours=self.colours,
            face_up=[cards[card] for card in row],
        )
        discards = likely_discards(spec, self._rules, self.setup.players)
        arrange(self.stepper, replace(spec, discards=discards))

    def _take_card(self, card: int) -> None:
        game, is_setting_up = self.stepper.table, self.wanted in ("hand", "row")
        if not is_setting_up:
            self._find(card)
            self.turns[-1].events[-1][self.wanted] = self.stepper.cards[card]
        (self.hand if self.wanted in ("hand", "draw") else self.row).append(card)
        if is_setting_up and len(self.hand) < game.opening_size[self.seat]:
            return
        if is_setting_up and len(self.row) < self._rules.draft:
            self.wanted = "row"
            return
        if is_setting_up:
            self._arrange()
            game.seat = game.side = 0
        self.wanted = "move"
        self._settle()

    def _make(self, move: Move) -> None:
        stepper, game, seat = self.stepper, self.stepper.table, self.stepper.table.seat
        is_own, size = seat == self.seat, game.hand_size[seat]
        if game.taking:
            self.row.remove(move.card)
            self.hand += [move.card] * is_own
        elif is_own and move.card != NONE:
            self.hand.remove(move.card)
        elif move.card != NONE:
            if not game.known[move.card, seat]:
                self._find(move.card)
            self._lend_cards()
        lent = game.hand_size[seat] - size
        if step.for_shape(stepper.shape).call(game, pack_move.function(*move)):
            game.may_exchange = self._rules.exchange
        game.hand_size[seat] -= lent
        events = stepper.news()
        for event in events:
            if event.pop("draw", None) and is_own:
                self.wanted = "draw"
            if event.pop("turn_up", None):
                self.wanted = "turn_up"
        self._tell(events)
        self._settle()

    def _seems_gone(self, card: int) -> bool:
        game = self.stepper.table
        return (
            card != NONE
            and not game.known[card, game.seat]
            and unseen_by(game, self.seat, card) < 1
        )

    def _find(self, card: int) -> None:
        """A card may turn up that was wrongly taken for discarded, or to be in another hand."""
        game = self.stepper.table
        if unseen_by(game, self.seat, card) < 1:
            if game.discarded[card]:
                game.discarded[card] -= 1
            else:
                game.known[card, int(np.argmax(game.known[card]))] -= 1

    def _lend_cards(self) -> int:
        """Gives the true size of the mover's hand."""
        game = self.stepper.table
        size, known = int(game.hand_size[game.seat]), np.asarray(game.known)[:, game.seat]
        cards = self.possible_cards() if known.sum() < size else np.flatnonzero(known).tolist()
        self._hold(game.seat, cards)
        find_options(game)
        return size

    def _hold(self, seat: int, cards: list[int]) -> None:
        game = self.stepper.table
        game.in_hand[:, seat] = np.bincount(cards, minlength=len(np.asarray(game.face_up)))
        game.hand_set[seat], game.hand_size[seat] = words_of(cards, CARD_WORDS), len(cards)

    def _settle(self) -> None:
        """Leaves the cards that the player sees as they are, and deals the rest at random."""
        game = self.stepper.table
        self._hold(self.seat, self.hand)
        game.face_up[:] = np.bincount(self.row, minlength=len(np.asarray(game.face_up)))
        game.face_up_count = len(self.row)
        mover, game.seat = game.seat, self.seat
        redeal_unseen(game)
        game.seat = mover
        find_options(game)
