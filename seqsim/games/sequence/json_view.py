"""What a seat may know of a game of Sequence, as JSON."""

from typing import Any

import numpy as np

from seqsim.engine.table import EVENTS_KEPT, NONE, event_seat, pack_move, unpack_move
from seqsim.games.json_view import JsonView, Pieces, chips_writer, compact
from seqsim.games.sequence.helpers.moves import HISTORY
from seqsim.games.sequence.play.state import DISCARD, Move
from seqsim.games.sequence.stepper import SequenceStepper

# An event has its move, then the card that was drawn, which is a secret, and then its seat.
_MOVE_BITS, _SEAT_BITS = (1 << 32) - 1, -1 << 44
_FIRST_OTHER_EVENT = pack_move.function(DISCARD + 1, NONE, NONE)


class SequenceJsonView(JsonView[SequenceStepper]):
    """The board, the seat's own hand, and whatever has been played face up."""

    def __init__(self, stepper: SequenceStepper) -> None:
        super().__init__(stepper)
        self._chips = chips_writer(stepper)
        self._names = np.array([compact(name) for name in stepper.cards], object)
        self._events = Pieces(self._event)
        self._lines = Pieces(lambda line: self._cells(stepper.geometry.lines[line]))
        self._locked: tuple[object, str] = None, ""

    def move(self, move: Move) -> dict[str, Any]:
        stepper = self.stepper
        return (
            {"do": stepper.event_names[move.kind]}
            | ({} if move.card == NONE else {"card": stepper.cards[move.card]})
            | ({} if move.cell == NONE else {"cell": stepper.row_and_column(move.cell)})
        )

    def own_keys(self) -> str:
        table: Any = self.stepper.table
        sides, sequences = table.sides, table.sequences[: table.sides].tolist()
        lines = [
            self._lines.listed(table.sequence_lines[side, :count].tolist()) if count else "[]"
            for side, count in enumerate(sequences)
        ]
        return (
            f'"hand":{self._cards(table.in_hand[:, table.seat])},"chips":{self._chips()},'
            f'"locked":{self._locked_cells()},"sequences":{sequences},'
            f'"sequence_cells":[{",".join(lines)}],"goals":{table.goals[:sides].tolist()},'
            f'"chips_left":{table.chips_left[:sides].tolist()},'
            f'"hand_sizes":{table.hand_size[: table.players].tolist()},'
            f'"pile_size":{table.pile_size},"discards":{self._cards(table.discarded)},'
            f'"history":{self._history()}'
        )

    def _cards(self, copies: Any) -> str:
        return f"[{','.join(self._names.repeat(copies[: len(self._names)]).tolist())}]"

    def _cells(self, cells: Any) -> list[list[int]]:
        return list(map(self.stepper.row_and_column, cells))

    def _locked_cells(self) -> str:
        """Looked for again only when they have changed, which is seldom."""
        table: Any = self.stepper.table
        layout: Any = self.stepper.layout
        claims = layout.claimable_corners
        corners = claims and table.owner[layout.corners[:claims]].tobytes()
        unlocked = (table.empty | table.loose).tobytes(), corners
        if unlocked != self._locked[0]:
            loose = np.unpackbits(table.loose.view(np.uint8), bitorder="little")
            cells = np.flatnonzero((table.owner >= 0)[: layout.cells] > loose[: layout.cells])
            self._locked = unlocked, compact(self._cells(cells.tolist()))
        return self._locked[1]

    def _history(self) -> str:
        table: Any = self.stepper.table
        count, events = table.event_count, table.events & (_SEAT_BITS | _MOVE_BITS)
        events = events[:count] if count <= EVENTS_KEPT else np.roll(events, -count)
        moves = events[events & _MOVE_BITS < _FIRST_OTHER_EVENT]
        return self._events.listed(moves[-HISTORY:].tolist())

    def _event(self, event: int) -> dict[str, Any]:
        return {"seat": event_seat.function(event), **self.move(Move(*unpack_move.function(event)))}
