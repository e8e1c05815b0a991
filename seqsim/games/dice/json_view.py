"""What a seat may know of a game of Sequence Dice, as JSON."""

from typing import Any

from seqsim.engine.table import NONE
from seqsim.games.dice.play.state import Move
from seqsim.games.dice.stepper import DiceStepper
from seqsim.games.json_view import JsonView, chips_writer


class DiceJsonView(JsonView[DiceStepper]):
    """The chips and the dice."""

    def __init__(self, stepper: DiceStepper) -> None:
        super().__init__(stepper)
        self._chips = chips_writer(stepper)

    def move(self, move: Move) -> dict[str, Any]:
        cell = {} if move.cell == NONE else {"cell": self.stepper.row_and_column(move.cell)}
        return {"do": self.stepper.event_names[move.kind], **cell}

    def own_keys(self) -> str:
        table = self.stepper.table
        return f'"roll":[{table.first_die},{table.roll - table.first_die}],"chips":{self._chips()}'
