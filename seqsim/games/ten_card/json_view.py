"""What a seat may know of a game of ten-card sequence, as JSON."""

from typing import Any

from seqsim.engine.table import NONE
from seqsim.games.json_view import JsonView, Pieces, memory
from seqsim.games.ten_card.play.cards import rank_of
from seqsim.games.ten_card.play.state import ACE, FACE_DOWN, KING, Move
from seqsim.games.ten_card.stepper import TenCardStepper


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
