"""Draws a game of Sequence from its events."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rich.console import Group, RenderableType
from rich.text import Text

from seqsim.games.board_picture import COLOURS, BoardPicture, Cell, colour_name
from seqsim.games.cards import card_face
from seqsim.games.cells import cell_name
from seqsim.games.sequence.rules import SequenceRules
from seqsim.games.spec import Transcript
from seqsim.games.transcript_text import ending, title

LAST_MOVE = "[]"
KEY = "b g r y: a chip of that colour; in capitals, locked. [ ] marks the last move."

_TURNS = ("place", "remove", "claim", "pass")
_DEEDS = {
    "place": "plays {card} on {cell}",
    "remove": "plays {card} and removes {cell}",
    "claim": "claims the corner {cell}",
    "pass": "passes",
    "exchange": "turns in {card}",
    "discard": "gives up {card}",
    "forget-draw": "forgets to draw",
    "table-talk": "talks at the table",
    "forget-announce": "forgets to announce a Sequence",
    "announce": "announces a Sequence at last",
}


def deed(event: Mapping[str, Any]) -> str:
    """What everyone at the table sees of an event, as in 'plays 7♥ on I5'."""
    cell = cell_name(*event["cell"]) if "cell" in event else ""
    words = _DEEDS[event["do"]].format(card=card_face(event.get("card", "")), cell=cell)
    return f"{words}: a Sequence" if "locks" in event and event["do"] != "announce" else words


class Chips:
    """Follows the board through a game's events. `colours` has one for each side."""

    def __init__(self, rules: SequenceRules, colours: Sequence[str]) -> None:
        self._faces, self._colours = rules.faces(), colours
        self._chips: dict[Cell, str] = {}
        self._locked: set[Cell] = set()
        self.last: Cell | None = None

    def follow(self, event: Mapping[str, Any]) -> None:
        """Takes in the next event."""
        self._locked.update((row, column) for row, column in event.get("locks", ()))
        if "cell" not in event:
            return
        cell = self.last = (event["cell"][0], event["cell"][1])
        if event["do"] == "remove":
            del self._chips[cell]
            return
        self._chips[cell] = self._colours[event["seat"] % len(self._colours)]
        if event["do"] == "claim":
            self._locked.add(cell)

    def picture(self, marks: Mapping[Cell, str] | None = None) -> BoardPicture:
        """The board now, with these marks, or else with the last move marked."""
        marks = ({self.last: LAST_MOVE} if self.last else {}) if marks is None else marks
        return BoardPicture(self._faces, dict(self._chips), frozenset(self._locked), marks)


def draw_position(
    rules: SequenceRules,
    chips: Mapping[int, int],
    locked: Sequence[int],
    side: int,
    hand: list[str],
) -> RenderableType:
    """The board, with the side on each covered cell, and the hand of the side to move."""
    width = len(rules.board[0])
    colours = {divmod(cell, width): COLOURS[owner] for cell, owner in chips.items()}
    board = BoardPicture(rules.faces(), colours, frozenset(divmod(cell, width) for cell in locked))
    return Group(board, colour_name(COLOURS[side]) + f" holds {' '.join(map(card_face, hand))}")


def draw_game(
    rules: SequenceRules, transcript: Transcript, every_move: bool
) -> Iterator[RenderableType]:
    """The hands, every event, and the board at the end or after every move."""
    entrants = transcript["entrants"]
    colours = COLOURS[: len(entrants)]

    def player(seat: int) -> Text:
        number = f" {seat // len(colours) + 1}" if transcript["players"] > len(colours) else ""
        return colour_name(colours[seat % len(colours)]) + number

    yield title(transcript, rules.name)
    for seat, hand in enumerate(transcript.get("hands", ())):
        cards = " ".join(map(card_face, hand))
        yield player(seat) + f" is {entrants[seat % len(colours)]}, and is dealt {cards}"
    yield Text()
    chips, turn = Chips(rules, colours), 0
    for event in transcript["events"]:
        chips.follow(event)
        turn += event["do"] in _TURNS
        number = f"{turn if event['do'] in _TURNS else '':>4}  "
        drawn = f"  (draws {card_face(event['draw'])})" if "draw" in event else ""
        yield Text.assemble(
            (number, "dim"), player(event["seat"]), f" {deed(event)}", (drawn, "dim")
        )
        if every_move and "cell" in event:
            yield from (chips.picture(), Text())
    if not every_move:
        yield from (Text(), chips.picture())
    yield Text(KEY, style="dim")
    yield ending(transcript, colours)
