"""What a seat may know of a game of Sequence, as JSON."""

from operator import mul, or_
from typing import Any

from seqsim.engine.limits import MAX_HABITS, MAX_SEATS
from seqsim.engine.table import EVENTS_KEPT, NONE, WITHOUT_DRAW, event_seat, pack_move, unpack_move
from seqsim.games.json_view import JsonView, Pieces, chips_writer, compact, memory
from seqsim.games.sequence.constants import KEEP_DEAD, MAX_GOAL
from seqsim.games.sequence.helpers import HISTORY, exchanges
from seqsim.games.sequence.play.state import Move, is_move
from seqsim.games.sequence.stepper import SequenceStepper


class SequenceJsonView(JsonView[SequenceStepper]):
    """The board, the seat's own hand, and whatever has been played face up."""

    def __init__(self, stepper: SequenceStepper) -> None:
        super().__init__(stepper)
        table = stepper.table
        self._chips = chips_writer(stepper)
        self._card_names = [f"{compact(name)}," for name in stepper.cards]
        self._hands = [memory(table.in_hand)[seat::MAX_SEATS] for seat in range(table.players)]
        self._discarded, self._events = memory(table.discarded), memory(table.events)
        self._chips_left = memory(table.chips_left)[: table.sides]
        self._hand_sizes = memory(table.hand_size)[: table.players]
        self._owners, self._lines = memory(table.owner), memory(table.sequence_lines)
        self._empty, self._loose = memory(table.empty), memory(table.loose)
        self._sequences = memory(table.sequences)[: table.sides]
        self._goals = memory(table.goals)[: table.sides]
        self._corners = memory(stepper.layout.corners)[: stepper.layout.claimable_corners]
        self._keeps_dead = memory(table.habits)[KEEP_DEAD::MAX_HABITS]
        self._past_moves = Pieces(self._past_move)
        self._settled: tuple[object, str] = None, ""

    def move(self, move: Move) -> dict[str, Any]:
        stepper = self.stepper
        return (
            {"do": stepper.event_names[move.kind]}
            | ({} if move.card == NONE else {"card": stepper.cards[move.card]})
            | ({} if move.cell == NONE else {"cell": stepper.row_and_column(move.cell)})
        )

    def moves(self) -> tuple[list[int], str]:
        codes, text = super().moves()
        if not (
            self._keeps_dead[self.stepper.table.seat] and (more := exchanges(self.stepper.view))
        ):
            return codes, text
        codes += [pack_move.function(*move) for move in more]
        return codes, self._moves.listed(codes)

    def own_keys(self) -> str:
        table = self.stepper.table
        return (
            f'"hand":{self._cards(self._hands[table.seat])},"chips":{self._chips()},'
            f'{self._settled_keys()},"chips_left":{self._chips_left.tolist()},'
            f'"hand_sizes":{self._hand_sizes.tolist()},"pile_size":{table.pile_size},'
            f'"discards":{self._cards(self._discarded)},"history":{self._history()}{self._draft_keys()}'
        )

    def _draft_keys(self) -> str:
        if not self.stepper.rules.draft:
            return ""
        known = list(map(self.stepper.known_of, range(self.stepper.table.players)))
        return f',"face_up":{compact(self.stepper.face_up())},"known":{compact(known)}'

    def _cards(self, copies: memoryview) -> str:
        return f"[{''.join(map(mul, self._card_names, copies))[:-1]}]"

    def _settled_keys(self) -> str:
        """They seldom change, and are written again only when what they come from has."""
        facts = (
            [*map(or_, self._empty, self._loose), *map(self._owners.__getitem__, self._corners)],
            bytes(self._sequences),
            bytes(self._lines),
            bytes(self._goals),
        )
        if facts != self._settled[0]:
            keys = {
                "locked": self._cells(self._locked()),
                "sequences": self._sequences.tolist(),
                "sequence_cells": list(map(self._sequence_cells, range(len(self._sequences)))),
                "goals": self._goals.tolist(),
            }
            self._settled = facts, compact(keys)[1:-1]
        return self._settled[1]

    def _locked(self) -> list[int]:
        loose, owners = int.from_bytes(self._loose, "little"), self._owners
        cells = range(self.stepper.layout.cells)
        return [cell for cell in cells if owners[cell] >= 0 and not loose >> cell & 1]

    def _sequence_cells(self, side: int) -> list[list[list[int]]]:
        lines = self._lines[side * MAX_GOAL :][: min(self._sequences[side], MAX_GOAL)]
        return [self._cells(self.stepper.geometry.lines[line]) for line in lines]

    def _cells(self, cells: Any) -> list[list[int]]:
        return list(map(self.stepper.row_and_column, cells))

    def _history(self) -> str:
        laps, place = divmod(self.stepper.table.event_count, EVENTS_KEPT)
        events = [*self._events[place:], *self._events[:place]] if laps else self._events[:place]
        pieces = map(self._past_moves.__getitem__, map(WITHOUT_DRAW.__and__, events))
        return f"[{','.join([piece for piece in pieces if piece != 'null'][-HISTORY:])}]"

    def _past_move(self, event: int) -> dict[str, Any] | None:
        move = Move(*unpack_move.function(event))
        seat = event_seat.function(event)
        return {"seat": seat, **self.move(move)} if is_move.function(move.kind) else None
