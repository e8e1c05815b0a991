"""Turns Sequence's rules into tables, and its events into words."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from seqsim.engine.board.geometry import Geometry
from seqsim.engine.board.setup import clear_board, lay_out_grid
from seqsim.engine.board.state import BLOCKED, CELL_WORDS, EMPTY, FREE, LEAST_CELL_WORDS, MAX_CELLS
from seqsim.engine.limits import BOARD_SIDES
from seqsim.engine.outcome import CARD, DRAWN
from seqsim.engine.table import NONE, pack_move
from seqsim.games.board_stepper import BoardStepper
from seqsim.games.sequence.constants import MAX_GOAL, WINNING_LINES
from seqsim.games.sequence.helpers import is_locked
from seqsim.games.sequence.play import draft, following, hands, moves, state, turn
from seqsim.games.sequence.play.chips import is_in_sequence
from seqsim.games.sequence.play.scoring import choose_by_score
from seqsim.games.sequence.play.state import ORDINARY, REMOVER, WILD, Layout, Move, State, View
from seqsim.games.sequence.rules import GOAL, HAND, SequenceRules, goals_of, hands_of
from seqsim.games.sequence.weights import Model, nearest_network
from seqsim.games.spec import Column, Transcript, find_game
from seqsim.games.stepper import Entries, Event
from seqsim.kernels.instructions import WORD, words_of
from seqsim.kernels.numba_types import Matrix

if TYPE_CHECKING:
    from rich.console import RenderableType

ENDLESS_CHIPS = 10_000
_SMALL = {
    "card_words": 1,
    "cell_words": LEAST_CELL_WORDS,
    "spaces_each": 2,
    "locks": 1,
    "is_varied": 0,
}
_CLASSIC = {"width": 10, "cells": 100, "line": 5, "is_tallied": 1, "claimable_corners": 0}
EVENT_NAMES = {
    state.PLACE: "place",
    state.REMOVE: "remove",
    state.CLAIM: "claim",
    state.PASS: "pass",
    state.EXCHANGE: "exchange",
    state.DISCARD: "discard",
    state.FORGET_DRAW: "forget-draw",
    state.TABLE_TALK: "table-talk",
    state.FORGET_ANNOUNCE: "forget-announce",
    state.ANNOUNCE: "announce",
    state.TAKE: "take",
}


class SequenceStepper(BoardStepper[SequenceRules, State]):
    """A table for Sequence."""

    state_type = State
    view_type = View
    move_type = Move
    entries = Entries(
        hands.deal,
        turn.start,
        turn.play,
        moves.list_moves,
        moves.is_legal,
        choose_by_score,
        turn.measure,
        hands.hide_cards,
        moves.is_open,
        moves.number_of_move,
        moves.numbered_move,
        turn.step,
        draft.sensible_take,
        following.follow,
    )
    common_shapes = (
        _SMALL | _CLASSIC | {"sides": 2},
        _SMALL | _CLASSIC | {"sides": 3},
        _SMALL | {"sides": 2},
        _SMALL | _CLASSIC | {"sides": 2, "is_varied": 1},
    )
    event_names = EVENT_NAMES
    measures = turn.MEASURES
    saved_attributes = (*BoardStepper.saved_attributes, "_handicaps")
    layout: Layout
    view: View

    def lay_out(self, players: int, sides: int) -> Layout:
        rules = self.rules
        self.cards = list(rules.deck)
        geometry = self.geometry = rules.geometry
        layout = Layout(announce=rules.announce, exchange=rules.exchange, locks=rules.locks)
        layout.draft, layout.heart = rules.draft, rules.heart
        layout.reshuffle, layout.overlap = rules.reshuffle, rules.overlap
        layout.is_varied = bool(
            rules.draft or rules.heart or not (rules.reshuffle and rules.overlap)
        )
        for place, cell in enumerate(rules.heart_cells):
            layout.heart_cells[place], layout.is_heart[cell] = cell, True
        lay_out_grid(layout, geometry, with_tallies=True)
        self._lay_out_deck(layout)
        self._lay_out_spaces(layout, geometry)
        return layout

    def _lay_out_deck(self, layout: Layout) -> None:
        powers = dict.fromkeys(self.rules.wild, WILD) | dict.fromkeys(self.rules.remove, REMOVER)
        layout.kinds, layout.deck_size = len(self.cards), sum(self.rules.deck.values())
        layout.card_words = -(-layout.kinds // WORD)
        layout.special_count = len(powers)
        layout.specials[: len(powers)] = [self.cards.index(name) for name in powers]
        layout.copies[: layout.kinds] = list(self.rules.deck.values())
        layout.power[: layout.kinds] = [powers.get(name, ORDINARY) for name in self.cards]
        for power in (ORDINARY, WILD, REMOVER):
            cards = [card for card in range(layout.kinds) if layout.power[card] == power]
            layout.cards_with[power] = words_of(cards, state.CARD_WORDS)

    def _lay_out_spaces(self, layout: Layout, geometry: Geometry) -> None:
        numbers = {name: card for card, name in enumerate(self.cards)}
        shown = np.array([numbers.get(name, NONE) for row in self.rules.board for name in row])
        layout.card_at[: layout.cells] = shown
        for card in range(layout.kinds):
            spaces = np.flatnonzero(shown == card).tolist()
            first = int(layout.first_space[card])
            layout.first_space[card + 1] = first + len(spaces)
            layout.spaces[first : first + len(spaces)] = spaces
            onto = [pack_move.function(state.PLACE, card, cell) for cell in spaces]
            layout.space_moves[first : first + len(spaces)] = onto
            if len(spaces) == 2:
                layout.pair_moves[card] = onto
                layout.first_of_pair[spaces[0]] = words_of([card % WORD], 1)[0]
            reach = spaces if layout.power[card] == ORDINARY else range(MAX_CELLS)
            layout.space_set[card] = words_of(reach, CELL_WORDS)
        counts = set(np.bincount(shown[shown != NONE]).tolist()) - {0}
        layout.spaces_each = counts.pop() if len(counts) == 1 else 0
        corners = np.flatnonzero(shown == NONE)
        layout.corners[: len(corners)] = corners
        layout.claimable_corners = len(corners) if self.rules.corners == "claimed" else 0
        layout.corners_in[: layout.line_count] = (shown[geometry.lines] == NONE).sum(axis=1)

    def clear(self, fresh: State) -> None:
        layout = self.layout
        self._model = Model(fresh, *nearest_network(self.rules, fresh.players, fresh.sides))
        layout.judge = self._model.judge.address
        spaces = [cell for cell in range(layout.cells) if layout.card_at[cell] != NONE]
        corners = set(range(layout.cells)).difference(spaces)
        owner = {"free": FREE, "claimed": EMPTY, "blocked": BLOCKED}[self.rules.corners]
        clear_board(fresh, layout, self.geometry, dict.fromkeys(corners, owner))
        layout.open_lines[:] = fresh.usable[0]
        self._handicaps: list[dict[str, Any]] = [{}] * fresh.players
        self._apply_handicaps()
        fresh.empty[:] = words_of(spaces, CELL_WORDS)
        shown = [int(layout.card_at[cell]) for cell in spaces]
        fresh.open_cards[:] = words_of(shown, state.CARD_WORDS)
        fresh.open_spaces[: layout.kinds] = np.bincount(shown, minlength=layout.kinds)
        pile = np.repeat(range(layout.kinds), list(self.rules.deck.values()))
        fresh.pile_size = len(pile)
        fresh.pile[: len(pile)] = pile
        for side in range(min(fresh.sides, BOARD_SIDES)):
            fresh.chips_left[side] = self.rules.chips_for(side) or ENDLESS_CHIPS
        fresh.extras[WINNING_LINES : WINNING_LINES + MAX_GOAL] = NONE

    def set_habits(self, seat: int, values: Mapping[str, Any]) -> None:
        super().set_habits(seat, values)
        handicaps = {name: values[name] for name in (HAND, GOAL) if name in values}
        if handicaps != self._handicaps[seat]:
            # A new list, since a copy of this stepper may hold the old one.
            self._handicaps = [*self._handicaps[:seat], handicaps, *self._handicaps[seat + 1 :]]
            self._apply_handicaps()

    def habits_of(self, seat: int) -> dict[str, Any]:
        """A seat's engine parameters and handicaps, as `set_habits` takes them."""
        habits = find_game(self.rules.game).habits.items()
        return self._handicaps[seat] | {
            name: type(habit.default)(self.table.habits[seat, slot])
            for slot, (name, habit) in enumerate(habits)
        }

    def correct_chances(self, state: State | None = None) -> None:
        if not (state := state or self.fresh).is_corrected:
            from seqsim.games.sequence.fits import fit_of  # Most runs ask for no chance.

            fit = fit_of(self, state)
            state.is_corrected, state.correction[: state.sides] = fit.is_true, fit.correction

    def luck_of(self, deal: int, moves: Sequence[int]) -> Any:
        from seqsim.games.sequence.course import Spectator

        spectator = Spectator(self, deal, watches_exchanges=False)
        for move in moves:
            spectator.play(move)
        return spectator.cards()

    def plain_kinds(self) -> tuple[int, ...]:
        is_plain = self.rules.locks and not self.layout.is_varied
        return (state.PLACE, state.REMOVE, state.PASS, state.EXCHANGE, state.LOCK) * is_plain

    def follow_lines(self, is_wanted: bool) -> None:
        super().follow_lines(is_wanted or bool(self.rules.draft))  # `sensible_take` asks.

    def _apply_handicaps(self) -> None:
        """They hold from the next deal on."""
        fresh = self.fresh
        fresh.is_corrected = False
        hands = hands_of(self.rules, fresh.sides, self._handicaps)
        fresh.opening_size[: fresh.players], fresh.dealing_rounds = hands, max(hands)
        fresh.goals[: fresh.sides] = goals_of(self.rules, fresh.sides, self._handicaps)

    def parts_in_use(self, follows_lines: bool) -> dict[str, Any]:
        by_card = dict.fromkeys(("open_spaces", "discarded", "in_hand"), np.s_[: self.layout.kinds])
        return {
            **super().parts_in_use(follows_lines),
            **by_card,
            **dict.fromkeys(
                ("face_up", "known"), np.s_[: self.layout.kinds * bool(self.rules.draft)]
            ),
            "spent": np.s_[
                : self.table.sides * (not self.rules.overlap), : len(self.geometry.rays)
            ],
            "sealed": np.s_[: self.table.sides, : len(self.geometry.rays)],
            "hand_set": np.s_[: self.table.players],
            "pile": np.s_[: self.layout.deck_size],
        }

    def hand_of(self, seat: int) -> list[str]:
        """The names of the cards that a seat holds."""
        return self._names(np.asarray(self.table.in_hand)[:, seat])

    def face_up(self) -> list[str]:
        """Those that lie face up."""
        return self._names(np.asarray(self.table.face_up))

    def known_of(self, seat: int) -> list[str]:
        """Those that everyone has seen a seat take, and not play."""
        return self._names(np.asarray(self.table.known)[:, seat])

    def _names(self, copies: Any) -> list[str]:
        counts = zip(self.cards, copies[: len(self.cards)].tolist(), strict=True)
        return [name for name, count in counts for _ in range(count)]

    def in_capitals(self, cell: int) -> bool:
        """Whether a cell is drawn as settled: its chip is locked, or is in a Sequence."""
        side = self.table.owner[cell]
        return is_locked(self.view, cell) or (side >= 0 and is_in_sequence(self.table, cell, side))

    def picture(self) -> "RenderableType":
        from seqsim.games.sequence.view import draw_position

        chips = self.chips()
        locked = list(filter(self.in_capitals, chips))
        return draw_position(
            self.rules,
            chips,
            locked,
            self.table.side,
            self.hand_of(self.table.seat),
            self.face_up(),
        )

    def opening(self) -> Transcript:
        hands = {"hands": [self.hand_of(seat) for seat in range(self.table.players)]}
        return hands | ({"face_up": self.face_up()} if self.rules.draft else {})

    def goals(self) -> tuple[tuple[int, int], ...]:
        table = self.table
        return tuple((int(table.sequences[it]), int(table.goals[it])) for it in range(table.sides))

    def narrate(self, events: list[Event]) -> list[dict[str, Any]]:
        told: list[dict[str, Any]] = []
        marked: dict[int, set[int]] = {state.LOCK: set(), state.UNLOCK: set()}
        locks, unlocks = marked.values()
        cards, width = self.cards, self.layout.width
        for seat, kind, card, cell, drawn in events:
            if kind in marked:
                marked[kind].add(cell)
                continue
            event: dict[str, Any] = {"seat": seat, "do": EVENT_NAMES[kind]}
            if card != NONE:
                event["card"] = cards[card]
            if cell != NONE:
                event["cell"] = [cell // width, cell % width]
            if drawn != NONE:
                event["turn_up" if kind == state.TAKE else "draw"] = cards[drawn]
            if locks or unlocks:
                # After a removal, the chips that are left may still make the Sequence.
                gained = "relocks" if kind == state.REMOVE else "locks"
                changes = {gained: locks - unlocks, "unlocks": unlocks - locks}
                event |= {key: self._cells(cells) for key, cells in changes.items() if cells}
                locks.clear()
                unlocks.clear()
            told.append(event)
        return told

    def event_columns(self, sheet: Matrix) -> dict[str, Column]:
        cards, draws = sheet[[CARD, DRAWN]].astype(np.int16)
        powers = np.asarray(self.layout.power)
        return {
            "card": Column(cards, self.cards),
            "is_jack": Column((cards != NONE) & (powers[cards] != ORDINARY)),
            **self.cell_columns(sheet),
            "draw": Column(draws, self.cards),
        }

    def _cells(self, cells: set[int]) -> list[list[int]]:
        return list(map(self.row_and_column, sorted(cells)))

    def move_details(self, move: Move) -> list[str] | None:
        where = self.cell_words(move.cell)
        if where is None or move.card not in range(NONE, self.layout.kinds):
            return None
        return where if move.card == NONE else [self.cards[int(move.card)], *where]
