"""What the replays of all board games share: who a seat is, and where the chips stand."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rich.text import Text

from seqsim.games.display.board_picture import BoardPicture, Cell, colour_name

LAST_MOVE = "[]"


def player_name(seat: int, players: int, colours: Sequence[str]) -> Text:
    """'blue', or in a team 'blue 2'. `colours` has one for each side."""
    number = f" {seat // len(colours) + 1}" if players > len(colours) else ""
    return Text.assemble(colour_name(colours[seat % len(colours)]), number)


class FollowedBoard:
    """Follows the chips through a game's events. `colours` has one for each side."""

    def __init__(self, faces: Sequence[Sequence[str]], colours: Sequence[str]) -> None:
        self._faces, self._colours = faces, colours
        self._chips: dict[Cell, str] = {}
        self._locked: set[Cell] = set()
        self._last: Cell | None = None

    def follow(self, event: Mapping[str, Any]) -> None:
        """Takes in the next event."""
        self.lock([*event.get("locks", ()), *event.get("relocks", ())])
        self._locked -= {(row, column) for row, column in event.get("unlocks", ())}
        if "cell" not in event:
            return
        cell = self._last = (event["cell"][0], event["cell"][1])
        if event["do"] == "remove":
            del self._chips[cell]
        else:
            self._chips[cell] = self._colours[event["seat"] % len(self._colours)]
        if event["do"] == "claim":
            self.lock([cell])

    def lock(self, cells: Iterable[Sequence[int]]) -> None:
        """Shows the chips on these cells in capitals from now on."""
        self._locked.update((row, column) for row, column in cells)

    def picture(self) -> BoardPicture:
        """The board now, with the last move marked."""
        marks = {self._last: LAST_MOVE} if self._last else {}
        return BoardPicture(self._faces, dict(self._chips), frozenset(self._locked), marks)
