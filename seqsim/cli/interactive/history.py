"""The latest turns in words, made to fit the lines that are left for them."""

from collections.abc import Mapping
from typing import Any

from rich.text import Text

from seqsim.api.interactive import InteractiveGame, Turn
from seqsim.games.sequence.drawing import deed
from seqsim.rules.cards import card_face
from seqsim.rules.cells import cell_name

_FEWEST_TURNS = 4
_COLUMN_WIDTH = 40
_BRIEFLY = {
    "place": "{card} on {cell}",
    "remove": "{card} takes {cell}",
    "claim": "claims {cell}",
    "exchange": "dead {card}",
    "announce": "announces",
}
_SAID_OF_YOU = {
    "plays": "play",
    "removes": "remove",
    "claims": "claim",
    "passes": "have no move, and pass",
    "turns": "turn",
    "gives": "give",
}


def latest_turns(game: InteractiveGame, width: int, room: int) -> list[Text]:
    """At most `room` lines: one for each turn of the last round, or else two brief columns."""
    players = game.setup.players
    if room < 1:
        return []
    if min(players, len(game.turns)) <= room or width < 2 * _COLUMN_WIDTH:
        turns = game.turns[-min(max(players, _FEWEST_TURNS), room) :]
        return [_cut(_line(game, turn, is_brief=False), width) for turn in turns]
    turns = game.turns[-min(players, 2 * room) :]
    lines = [_line(game, turn, is_brief=True) for turn in turns]
    rows = -(-len(lines) // 2)
    left = [_cut(line, _COLUMN_WIDTH - 1, pad=True) for line in lines[:rows]]
    for line, beside in zip(left, lines[rows:], strict=False):
        line.append(" ").append(_cut(beside, _COLUMN_WIDTH))
    return left


def _cut(line: Text, width: int, pad: bool = False) -> Text:
    line.truncate(width, overflow="ellipsis", pad=pad)
    return line


def _line(game: InteractiveGame, turn: Turn, is_brief: bool) -> Text:
    colour = game.colours[turn.seat % game.setup.sides]
    name = Text.assemble((game.name_of(turn.seat), f"bold {colour}"))
    if is_brief:
        return name + ": " + ", ".join(map(_briefly, turn.events))
    tell = _own_deed if turn.seat == game.seat else deed
    return name + " " + ", ".join(map(tell, turn.events))


def _own_deed(event: Mapping[str, Any]) -> str:
    words = " ".join(_SAID_OF_YOU.get(word, word) for word in deed(event).split(" "))
    return f"{words} (draw {card_face(event['draw'])})" if "draw" in event else words


def _briefly(event: Mapping[str, Any]) -> str:
    if event["do"] not in _BRIEFLY:
        return deed(event)
    cell = cell_name(*event["cell"]) if "cell" in event else ""
    words = _BRIEFLY[event["do"]].format(card=card_face(event.get("card", "")), cell=cell)
    words += f" (draw {card_face(event['draw'])})" if "draw" in event else ""
    return f"{words}, Sequence" if "locks" in event else words
