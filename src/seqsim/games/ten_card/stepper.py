"""Turns the rules of ten-card sequence into tables, and its events and views into words."""

from typing import TYPE_CHECKING, Any

import numpy as np

from seqsim.engine.choosing import choose_listed, count_listed
from seqsim.engine.outcome import CARD, CELL, DRAWN, KIND
from seqsim.engine.table import NONE
from seqsim.games.json_view import JsonView, Pieces, memory
from seqsim.games.spec import Column, Transcript
from seqsim.games.stepper import Entries, Event, Stepper
from seqsim.games.ten_card import play
from seqsim.games.ten_card.constants import DECK_SIZE, MAX_SLOTS, SLOTS_LEFT
from seqsim.games.ten_card.play import ACE, FACE_DOWN, KING, Layout, Move, State, View, rank_of
from seqsim.games.ten_card.rules import TenCardRules
from seqsim.kernels.numba_types import Matrix
from seqsim.rules.cards import PLAYING_CARDS, RANKS

if TYPE_CHECKING:
    from rich.console import RenderableType


EVENT_NAMES = {
    play.DRAW: "draw",
    play.TAKE: "take",
    play.PLACE: "place",
    play.DISCARD: "discard",
    play.DEAL: "deal",
    play.RESHUFFLE: "reshuffle",
}


class TenCardStepper(Stepper[TenCardRules, State]):
    """A table for ten-card sequence."""

    state_type = State
    view_type = View
    move_type = Move
    entries = Entries(
        play.deal,
        play.start,
        play.play,
        count_listed,
        play.is_legal,
        choose_listed,
        play.measure,
        play.hide_cards,
    )
    event_names = EVENT_NAMES
    layout: Layout
    view: View

    def lay_out(self, players: int, sides: int) -> Layout:
        decks = list(range(DECK_SIZE)) * self.rules.decks_for(players)
        layout = Layout(card_count=len(decks))
        layout.cards[: len(decks)] = decks
        return layout

    def clear(self, fresh: State) -> None:
        fresh.extras[SLOTS_LEFT : SLOTS_LEFT + fresh.players] = self.rules.slots

    def picture(self) -> "RenderableType":
        from seqsim.games.ten_card.view import draw_position

        table = self.table
        layouts = [self._shown(seat) for seat in range(table.players)]
        top = table.discards[table.discard_count - 1] if table.discard_count else NONE
        return draw_position(layouts, _name(top), table.seat, _name(table.held))

    def _shown(self, seat: int) -> list[str | None]:
        table = self.table
        return [
            None if table.face_down[seat] >> slot & 1 else _name(table.card_in[seat, slot])
            for slot in range(ACE, ACE + table.slot_count[seat])
        ]

    def closing(self) -> Transcript:
        table = self.table
        slots_left = [int(table.extras[SLOTS_LEFT + seat]) for seat in range(table.players)]
        return {"rounds": table.rounds, "slots_left": slots_left}

    def narrate(self, events: list[Event]) -> list[dict[str, Any]]:
        told: list[dict[str, Any]] = []
        begun = sum((each.seat, each.kind, each.cell) == (0, play.DEAL, ACE) for each in events)
        rounds = self.table.rounds - begun
        for seat, kind, card, slot, lifted in events:
            event = {"seat": seat, "do": EVENT_NAMES[kind]}
            if kind != play.DEAL:
                parts = {"card": _name(card), "slot": slot != NONE and slot, "lift": _name(lifted)}
                told.append(event | {key: value for key, value in parts.items() if value})
            elif slot == ACE:
                rounds += seat == 0
                told.append(event | {"round": rounds, "cards": [_name(card)]})
            else:
                told[-1]["cards"].append(_name(card))
        return told

    def measure_names(self) -> list[str]:
        return ["round", *(f"face_down{side}" for side in range(self.table.sides))]

    def is_narrated(self, sheet: Matrix) -> Any:
        return (sheet[KIND] != play.DEAL) | (sheet[CELL] == ACE)

    def event_columns(self, sheet: Matrix) -> dict[str, Column]:
        parts = np.where(sheet[KIND] == play.DEAL, NONE, sheet[[CARD, CELL, DRAWN]])
        cards, slots, lifted = parts.astype(np.int16)
        return {
            "card": Column(cards, PLAYING_CARDS),
            "slot": Column(slots),
            "lift": Column(lifted, PLAYING_CARDS),
        }

    def move_details(self, move: Move) -> list[str] | None:
        has_rank, has_slot = move.rank != NONE, move.slot != NONE
        if (
            move.kind > play.DISCARD
            or (has_rank and move.rank not in range(ACE, KING + 1))
            or (has_slot and move.slot not in range(ACE, ACE + MAX_SLOTS))
        ):
            return None
        rank = [RANKS[int(move.rank) - ACE]] if has_rank else []
        return [*rank, f"in slot {move.slot}"] if has_slot else rank


def _name(card: int) -> str | None:
    return None if card == NONE else PLAYING_CARDS[card]


class TenCardJsonView(JsonView[TenCardStepper]):
    """The cards that are face up, by their ranks."""

    def __init__(self, stepper: TenCardStepper) -> None:
        super().__init__(stepper)
        table = stepper.table
        self._discards = memory(table.discards)
        by_seat = table.slot_count, table.face_down, table.wanting
        self._by_seat = [memory(each)[: table.players] for each in by_seat]
        self._ranks = Pieces(lambda card: None if card == NONE else rank_of.function(card))
        self._slots = Pieces(lambda sets: _shown(*sets))

    def move(self, move: Move) -> dict[str, Any]:
        parts = {"do": self.stepper.event_names[move.kind], "rank": move.rank, "slot": move.slot}
        return {key: value for key, value in parts.items() if value != NONE}

    def own_keys(self) -> str:
        table = self.stepper.table
        return (
            f'"round":{table.rounds},"held":{self._ranks[table.held]},'
            f'"slots":{self._slots.listed(zip(*self._by_seat, strict=True))},'
            f'"discards":{self._ranks.listed(self._discards[: table.discard_count])},'
            f'"pile_size":{table.pile_size},'
            f'"last_turn":{"false" if table.first_finisher == NONE else "true"}'
        )


def _shown(slot_count: int, face_down: int, wanting: int) -> list[int]:
    return [
        FACE_DOWN if face_down >> slot & 1 else KING if wanting >> slot & 1 else slot
        for slot in range(ACE, ACE + slot_count)
    ]
