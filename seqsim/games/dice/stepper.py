"""Turns the rules of Sequence Dice into tables, and its events into words."""

from typing import TYPE_CHECKING, Any

from seqsim.engine.board.chips import EMPTY, clear_board, lay_out_grid
from seqsim.engine.board.values import lay_out_values
from seqsim.engine.listed_moves import count_listed
from seqsim.engine.table import NONE
from seqsim.games.dice.columns import WINNING_LINE
from seqsim.games.dice.play import moves, turn
from seqsim.games.dice.play.state import PASS, PLACE, REMOVE, REPLACE, Layout, Move, State, View
from seqsim.games.dice.rules import ROLLS, DiceRules
from seqsim.games.spec import Transcript
from seqsim.games.stepper import Entries, Event, Stepper
from seqsim.rules.cells import cell_name

if TYPE_CHECKING:
    from rich.console import RenderableType

EVENT_NAMES = {PLACE: "place", REMOVE: "remove", REPLACE: "replace", PASS: "pass"}


class DiceStepper(Stepper[DiceRules, State]):
    """A table for Sequence Dice."""

    state_type = State
    view_type = View
    move_type = Move
    entries = Entries(turn.deal, turn.start, turn.play, count_listed, moves.is_legal)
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
        owners = {cell: int(table.owner[cell]) for cell in range(self.layout.cells)}
        chips = {cell: side for cell, side in owners.items() if side != EMPTY}
        dice = table.first_die, table.roll - table.first_die
        return draw_position(self.rules, chips, table.side, dice)

    def closing(self) -> Transcript:
        line = self.table.extras[WINNING_LINE]
        return {
            "sequences": [int(self.table.sequences[side]) for side in range(self.table.sides)],
            "line": None if line == NONE else [self._place(cell) for cell in self._lines[line]],
        }

    def narrate(self, events: list[Event]) -> list[dict[str, Any]]:
        # An event has the sum where Sequence has a card, and the first die in place of a draw.
        return [
            {"seat": seat, "do": EVENT_NAMES[kind], "roll": [first_die, roll - first_die]}
            | ({} if cell == NONE else {"cell": self._place(cell)})
            for seat, kind, roll, cell, first_die in events
        ]

    def describe(self, move: Any) -> str:
        if not (isinstance(move, Move) and move.kind in EVENT_NAMES and move.roll in ROLLS):
            return repr(move)
        if move.cell not in range(NONE, self.layout.cells):
            return repr(move)
        where = "" if move.cell == NONE else f" at {cell_name(*self._place(int(move.cell)))}"
        return f"{EVENT_NAMES[move.kind]}{where} on a roll of {move.roll}"

    def _place(self, cell: int) -> list[int]:
        return list(divmod(cell, self.layout.width))


STEPPER = DiceStepper
