"""Draws a game of Sequence from its events."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rich.console import Group, RenderableType
from rich.text import Text

from seqsim.games.display.board_picture import COLOURS, BoardPicture, Cell, colour_name
from seqsim.games.display.board_replay import LAST_MOVE, FollowedBoard, player_name
from seqsim.games.display.transcript import colours_of, ending, printed, title
from seqsim.games.sequence.rules import SequenceRules
from seqsim.games.spec import Transcript
from seqsim.rules.cards import card_face
from seqsim.rules.cells import cell_name

__all__ = ["KEY", "LAST_MOVE", "deed", "draw_game", "draw_position", "move_text"]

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
    if "unlocks" in event:
        return f"{words}, out of a Sequence"
    return f"{words}: a Sequence" if "locks" in event and event["do"] != "announce" else words


def move_text(card: str | None, cell: Cell | None) -> str:
    """A move as it could be typed: '7♥ I5', 'claim A1' or 'pass'."""
    return "pass" if cell is None else f"{card_face(card) if card else 'claim'} {cell_name(*cell)}"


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
    cards = " ".join(map(card_face, hand))
    return Group(board, Text.assemble(colour_name(COLOURS[side]), f" holds {cards}"))


def draw_game(
    rules: SequenceRules, transcript: Transcript, every_move: bool
) -> Iterator[RenderableType]:
    """The hands, every event, and the board at the end or after every move."""
    entrants = transcript["entrants"]
    colours = colours_of(transcript)
    players = [
        player_name(seat, transcript["players"], colours) for seat in range(transcript["players"])
    ]
    yield title(transcript, rules.name)
    seats = transcript.get("seats") or entrants
    for seat, hand in enumerate(transcript.get("hands", ())):
        cards = " ".join(map(card_face, hand))
        yield Text.assemble(players[seat], f" is {seats[seat % len(seats)]}, and is dealt {cards}")
    yield Text()
    chips, turn = FollowedBoard(rules.faces(), colours), 0
    for event in transcript["events"]:
        chips.follow(event)
        turn += event["do"] in _TURNS
        number = f"{turn if event['do'] in _TURNS else '':>4}  "
        drawn = f"  (draws {card_face(event['draw'])})" if "draw" in event else ""
        yield Text.assemble(
            (number, "dim"), players[event["seat"]], f" {deed(event)}", (drawn, "dim")
        )
        yield from printed(event)
        if every_move and "cell" in event:
            yield from (chips.picture(), Text())
    if not every_move:
        yield from (Text(), chips.picture())
    yield Text(KEY if rules.locks else KEY.replace("locked", "in a Sequence"), style="dim")
    yield from printed(transcript)
    yield ending(transcript, colours)
