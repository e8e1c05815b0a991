"""Turns the rules of Sequence Dice into tables, and its events and views into words."""

from typing import TYPE_CHECKING, Any

import numpy as np

from seqsim.engine.board.lines import measure_board
from seqsim.engine.board.setup import clear_board, lay_out_grid
from seqsim.engine.choosing import choose_listed, count_listed
from seqsim.engine.outcome import CARD, DRAWN
from seqsim.engine.table import NONE
from seqsim.games.board_stepper import BoardStepper
from seqsim.games.dice import play
from seqsim.games.dice.constants import ROLLS, WINNING_LINE
from seqsim.games.dice.play import PASS, PLACE, REMOVE, REPLACE, Layout, Move, State, View
from seqsim.games.dice.rules import DiceRules
from seqsim.games.json_view import JsonView, chips_writer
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
        play.deal,
        play.start,
        play.play,
        count_listed,
        play.is_legal,
        choose_listed,
        measure_board,
        play.hide_cards,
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
        from seqsim.games.dice.view import draw_position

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
