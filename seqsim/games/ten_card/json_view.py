"""What a seat may know of a game of ten-card sequence, as JSON."""

from typing import Any

from seqsim.engine.table import NONE
from seqsim.games.json_view import JsonView, Pieces
from seqsim.games.ten_card.play.cards import rank_of
from seqsim.games.ten_card.play.state import ACE, FACE_DOWN, KING, Move
from seqsim.games.ten_card.stepper import TenCardStepper


class TenCardJsonView(JsonView[TenCardStepper]):
    """The cards that are face up, by their ranks."""

    def __init__(self, stepper: TenCardStepper) -> None:
        super().__init__(stepper)
        self._ranks = Pieces(lambda card: None if card == NONE else rank_of.function(card))
        self._slots = Pieces(lambda sets: _shown(*sets))

    def move(self, move: Move) -> dict[str, Any]:
        parts = {"do": self.stepper.event_names[move.kind], "rank": move.rank, "slot": move.slot}
        return {key: value for key, value in parts.items() if value != NONE}

    def own_keys(self) -> str:
        table: Any = self.stepper.table
        counts = table.slot_count[: table.players].tolist()
        slots = list(zip(counts, table.face_down.tolist(), table.wanting.tolist(), strict=False))
        return (
            f'"round":{table.rounds},"held":{self._ranks[table.held]},'
            f'"slots":{self._slots.listed(slots)},'
            f'"discards":{self._ranks.listed(table.discards[: table.discard_count].tolist())},'
            f'"pile_size":{table.pile_size},'
            f'"last_turn":{"false" if table.first_finisher == NONE else "true"}'
        )


def _shown(slot_count: int, face_down: int, wanting: int) -> list[int]:
    return [
        FACE_DOWN if face_down >> slot & 1 else KING if wanting >> slot & 1 else slot
        for slot in range(ACE, ACE + slot_count)
    ]
