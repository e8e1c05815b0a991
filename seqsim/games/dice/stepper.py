"""Turns the rules of Sequence Dice into tables, and its events into words."""

from typing import TYPE_CHECKING, Any

import numpy as np

from seqsim.engine.board.measures import measure_board
from seqsim.engine.board.setup import clear_board, lay_out_grid
from seqsim.engine.listed_moves import choose_listed, count_listed
from seqsim.engine.sheet import CARD, DRAWN
from seqsim.engine.table import NONE
from seqsim.games.board_stepper import BoardStepper
from seqsim.games.dice.play import moves, turn
from seqsim.games.dice.play.columns import WINNING_LINE
from seqsim.games.dice.play.rolls import ROLLS
from seqsim.games.dice.play.state import PASS, PLACE, REMOVE, REPLACE, Layout, Move, State, View
from seqsim.games.dice.rules import DiceRules
from seqsim.games.spec import Column, Transcript
from seqsim.games.stepper import Entries, Event
from seqsim.kernels.numba_types import Matrix

if TYPE_CHECKING:
    from rich.console import RenderableType

EVENT_NAMES = {PLACE: "place", REMOVE: "remove", REPLACE: "replace", PASS: "pass"}


class DiceStepper(BoardStepper[DiceRules, State]):
    """A table for Sequence Dice."""

    state_type = State
    view_type = View
    move_type = Move
    entries = Entries(
        turn.deal,
        turn.start,
        turn.play,
        count_listed,
        moves.is_legal,
        choose_listed,
        measure_board,
        turn.hide_cards,
    )
    common_shapes = ({"sides": 2, "line": 5, "is_tallied": 0},)
    event_names = EVENT_NAMES
    layout: Layout
    view: View

    def lay_out(self, players: int, sides: int) -> Layout:
        layout = Layout()
        self.geometry = self.rules.geometry
        # A roll leaves so few moves that tallies would cost more than they save.
        lay_out_grid(layout, self.geometry, with_tallies=False)
        layout.number_at[: layout.cells] = self.rules.numbers
        for roll in ROLLS:
            cells = self.rules.cells_for(roll)
            layout.space_count[roll] = len(cells)
            layout.spaces[roll, : len(cells)] = cells
        return layout

    def clear(self, fresh: State) -> None:
        clear_board(fresh, self.layout, self.geometry, {})
        fresh.goals[:] = 1
        fresh.extras[WINNING_LINE] = NONE

    def picture(self) -> "RenderableType":
        from seqsim.games.dice.drawing import draw_position

        table = self.table
        dice = table.first_die, table.roll - table.first_die
        return draw_position(self.rules, self.chips(), table.side, dice)

    def closing(self) -> Transcript:
        line = self.table.extras[WINNING_LINE]
        cells = None if line == NONE else list(map(self.row_and_column, self.geometry.lines[line]))
        return super().closing() | {"line": cells}

    def narrate(self, events: list[Event]) -> list[dict[str, Any]]:
        # An event has the sum where Sequence has a card, and the first die in place of a draw.
        return [
            {"seat": seat, "do": EVENT_NAMES[kind], "roll": [first_die, roll - first_die]}
            | ({} if cell == NONE else {"cell": self.row_and_column(cell)})
            for seat, kind, roll, cell, first_die in events
        ]

    def event_columns(self, sheet: Matrix) -> dict[str, Column]:
        rolls, first_dice = sheet[[CARD, DRAWN]].astype(np.int16)
        dice = {"die0": Column(first_dice), "die1": Column(rolls - first_dice)}
        return {"roll": Column(rolls), **dice, **self.cell_columns(sheet)}

    def move_details(self, move: Move) -> list[str] | None:
        where = self.cell_words(move.cell)
        if where is None or move.roll not in ROLLS:
            return None
        return [*where, f"on a roll of {move.roll}"]
