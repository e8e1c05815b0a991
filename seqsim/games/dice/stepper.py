"""Turns the rules of Sequence Dice into tables, and its events into words."""

from typing import TYPE_CHECKING, Any

from seqsim.engine.board.chips import clear_board, lay_out_grid
from seqsim.engine.board.values import lay_out_values
from seqsim.engine.listed_moves import count_listed
from seqsim.engine.table import NONE
from seqsim.games.board_stepper import BoardStepper
from seqsim.games.dice.columns import WINNING_LINE
from seqsim.games.dice.play import moves, turn
from seqsim.games.dice.play.state import PASS, PLACE, REMOVE, REPLACE, Layout, Move, State, View
from seqsim.games.dice.rules import ROLLS, DiceRules
from seqsim.games.spec import Transcript
from seqsim.games.stepper import Entries, Event

if TYPE_CHECKING:
    from rich.console import RenderableType

EVENT_NAMES = {PLACE: "place", REMOVE: "remove", REPLACE: "replace", PASS: "pass"}


class DiceStepper(BoardStepper[DiceRules, State]):
    """A table for Sequence Dice."""

    state_type = State
    view_type = View
    move_type = Move
    entries = Entries(turn.deal, turn.start, turn.play, count_listed, moves.is_legal)
    event_names = EVENT_NAMES
    layout: Layout
    view: View

    def lay_out(self, players: int, sides: int) -> Layout:
        layout = Layout()
        geometry = self.rules.geometry
        self._lines = geometry.lines
        lay_out_grid(layout, geometry, goal=1)
        lay_out_values(layout)
        layout.number_at[: layout.cells] = self.rules.numbers
        for roll in ROLLS:
            cells = self.rules.cells_for(roll)
            layout.space_count[roll] = len(cells)
            layout.spaces[roll, : len(cells)] = cells
        return layout

    def clear(self, fresh: State) -> None:
        clear_board(fresh)
        fresh.extras[WINNING_LINE] = NONE

    def picture(self) -> "RenderableType":
        from seqsim.games.dice.drawing import draw_position

        table = self.table
        dice = table.first_die, table.roll - table.first_die
        return draw_position(self.rules, self.chips(), table.side, dice)

    def closing(self) -> Transcript:
        line = self.table.extras[WINNING_LINE]
        cells = None if line == NONE else list(map(self.row_and_column, self._lines[line]))
        return super().closing() | {"line": cells}

    def narrate(self, events: list[Event]) -> list[dict[str, Any]]:
        # An event has the sum where Sequence has a card, and the first die in place of a draw.
        return [
            {"seat": seat, "do": EVENT_NAMES[kind], "roll": [first_die, roll - first_die]}
            | ({} if cell == NONE else {"cell": self.row_and_column(cell)})
            for seat, kind, roll, cell, first_die in events
        ]

    def move_details(self, move: Move) -> list[str] | None:
        where = self.cell_words(move.cell)
        if where is None or move.roll not in ROLLS:
            return None
        return [*where, f"on a roll of {move.roll}"]
