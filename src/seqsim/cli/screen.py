"""The table as one seat sees it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from typing import Any

from rich.console import Console, RenderableType
from rich.text import Text

from seqsim.engine.board.state import EMPTY
from seqsim.games.display.board_picture import Cell, colour_name
from seqsim.games.display.transcript import LAST_MOVE
from seqsim.games.sequence.play.state import ORDINARY, REMOVER, WILD
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.games.sequence.view import deed
from seqsim.report.formats import printable
from seqsim.rules.cards import card_face, cell_name
from seqsim.studies.advise.adviser import Advice
from seqsim.studies.play import InteractiveGame, Turn, board_of

_FEWEST_TURNS = 4
_COLUMN_WIDTH = 40
_BRIEFLY = {
    "place": "{card} on {cell}",
    "remove": "{card} takes {cell}",
    "claim": "claims {cell}",
    "exchange": "dead {card}",
    "announce": "announces",
    "take": "takes {card}",
}
_SAID_OF_YOU = {
    "plays": "play",
    "removes": "remove",
    "claims": "claim",
    "passes": "have no move, and pass",
    "turns": "turn",
    "gives": "give",
    "takes": "take",
}

PLAYABLE = "()"
_MOST_SPACES_NAMED = 3
_JACK_USES = {WILD: "any", REMOVER: "removes"}
_BETWEEN_CARDS = "   "
_PIPED_HEIGHT = 40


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


def game_screen(
    console: Console, game: InteractiveGame, message: Sequence[str], open_cells: Sequence[int]
) -> list[RenderableType]:
    """The score, the board, the latest turns, the hand and a message, leaving a line to type on."""
    stepper, width = game.stepper, console.width
    marks = {divmod(cell, stepper.layout.width): PLAYABLE for cell in open_cells}
    board = board_of(stepper, game.colours, marks | _latest_marks(game))
    hand = list(_card_lines(stepper, "Hand:", stepper.hand_of(game.seat), width))
    hand += _card_lines(stepper, "Face up:", stepper.face_up(), width) if stepper.face_up() else ()
    words = [line for text in message for line in Text(_safe(text)).wrap(console, width)]
    height = console.height if console.is_terminal else _PIPED_HEIGHT
    fixed = len(board.faces) + len(("score", "column letters", "prompt"))
    room = height - fixed - len(hand) - len(words)
    turns = latest_turns(game, width, room)
    sections: list[list[Text]] = [lines for lines in (turns, hand, words) if lines]
    gap = [Text()] if room - len(turns) >= len(sections) else []
    below = [line for lines in sections for line in (*gap, *lines)]
    return [_score(stepper, game.colours, game.side, width), board, *below]


def position_with_advice(
    stepper: SequenceStepper, colours: Sequence[str], advice: Advice, width: int
) -> Iterator[RenderableType]:
    """The position as it was understood, with the best move marked."""
    yield _score(stepper, colours, stepper.table.side, width)
    yield board_of(
        stepper, colours, {move.cell: PLAYABLE for move in advice.moves[:1] if move.cell}
    )
    yield Text()


def _safe(text: str) -> str:
    return text if text.isprintable() else printable(text)


def _latest_marks(game: InteractiveGame) -> dict[Cell, str]:
    """The others' moves since the person's own, or the move that ended the game."""
    moves = [event for turn in game.turns for event in turn.events if "cell" in event]
    since = takewhile(lambda event: event["seat"] != game.seat, reversed(moves))
    latest = moves[-1:] if game.is_over else since
    return {(event["cell"][0], event["cell"][1]): LAST_MOVE for event in latest}


def _score(stepper: SequenceStepper, colours: Sequence[str], side: int, width: int) -> Text:
    goals = [int(stepper.table.goals[each]) for each in range(len(colours))]
    is_even = len(set(goals)) == 1
    made = Text(", ").join(
        Text.assemble(
            colour_name(colour),
            f" {stepper.table.sequences[each]}",
            "" if is_even else f" of {goals[each]}",
        )
        for each, colour in enumerate(colours)
    )
    goal = (
        f". First to {goals[0]}{', or the heart,' * stepper.rules.heart} wins." if is_even else "."
    )
    score = Text.assemble("You are ", colour_name(colours[side]), ". Sequences: ", made, goal)
    score.truncate(width, overflow="ellipsis")
    return score


def _card_lines(
    stepper: SequenceStepper, title: str, cards: list[str], width: int
) -> Iterator[Text]:
    """Each card with its empty spaces, never split between two lines."""
    line = Text(title)
    indent = len(line)
    for name in cards:
        use = _use_of(stepper, stepper.cards.index(name))
        entry = Text.assemble(_BETWEEN_CARDS, (card_face(name), "bold"), f" {use}")
        if line.cell_len + entry.cell_len > width:
            yield line
            line = Text(" " * indent)
        line.append(entry)
    yield line


def _use_of(stepper: SequenceStepper, card: int) -> str:
    layout = stepper.layout
    if layout.power[card] != ORDINARY:
        return _JACK_USES[layout.power[card]]
    spaces = [
        cell_name(*divmod(cell, layout.width))
        for cell in range(layout.cells)
        if layout.card_at[cell] == card and stepper.table.owner[cell] == EMPTY
    ]
    if len(spaces) > _MOST_SPACES_NAMED:
        return f"{len(spaces)} spaces"
    return "/".join(spaces) or "dead"
