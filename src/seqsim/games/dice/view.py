"""A game of Sequence Dice for the terminal and for the browser, from its events."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rich.console import Group, RenderableType
from rich.text import Text

from seqsim.games.dice.rules import DiceRules
from seqsim.games.display.board_picture import COLOURS, BoardPicture, colour_name
from seqsim.games.display.scenes import Deed, Scene, Tabletop
from seqsim.games.display.transcript import FollowedBoard, ending, player_name, printed, title
from seqsim.games.spec import Transcript
from seqsim.rules.cards import cell_name

KEY = "b g r y: a chip of that colour; in capitals, the winning line. [ ] marks the last move."

_DEEDS = {
    "place": "and covers {cell}",
    "remove": "and removes {cell}",
    "replace": "and takes over {cell}",
    "pass": "and passes",
}


def _rolls(dice: Sequence[int]) -> str:
    return f"rolls {sum(dice)} ({dice[0]}+{dice[1]})"


def deed(event: Mapping[str, Any]) -> str:
    """An event in words, as in 'rolls 7 (3+4) and covers B2'."""
    cell = cell_name(*event["cell"]) if "cell" in event else ""
    return f"{_rolls(event['roll'])} {_DEEDS[event['do']].format(cell=cell)}"


def draw_position(
    rules: DiceRules, chips: Mapping[int, int], side: int, dice: Sequence[int]
) -> RenderableType:
    """The board, with the side on each covered cell, and the roll of the side to move."""
    colours = {divmod(cell, len(rules.board[0])): COLOURS[owner] for cell, owner in chips.items()}
    roll = Text.assemble(colour_name(COLOURS[side]), f" {_rolls(dice)}")
    return Group(BoardPicture(rules.faces(), colours), roll)


def draw_game(
    rules: DiceRules, transcript: Transcript, every_move: bool
) -> Iterator[RenderableType]:
    """Every roll, and the board at the end or after every move."""
    entrants, events = transcript["entrants"], transcript["events"]
    colours = COLOURS[: len(entrants)]
    board = FollowedBoard(rules.faces(), colours)
    yield title(transcript, rules.name)
    for colour, entrant in zip(colours, entrants, strict=True):
        yield Text.assemble(colour_name(colour), f" is {entrant}")
    yield Text()
    for turn, event in enumerate(events, 1):
        player = player_name(event["seat"], transcript["players"], colours)
        yield Text.assemble((f"{turn:>4}  ", "dim"), player, f" {deed(event)}")
        yield from printed(event)
        board.follow(event)
        if turn == len(events):
            board.lock(transcript.get("line") or ())
        if every_move and "cell" in event:
            yield from (board.picture(), Text())
    if not every_move:
        yield from (Text(), board.picture())
    yield Text(KEY, style="dim")
    yield from printed(transcript)
    yield ending(transcript, colours)


def scenes(rules: DiceRules, transcript: Transcript) -> Iterator[Scene]:
    """The empty board, and then each roll."""
    board = FollowedBoard(rules.faces(), COLOURS[: len(transcript["entrants"])])
    yield Scene((), Tabletop(board.picture()))
    for turn, event in enumerate(transcript["events"], 1):
        board.follow(event)
        if turn == transcript["turns"]:
            board.lock(transcript.get("line") or ())
        done = Deed(event["seat"], deed(event), event.get("printed", ""))
        yield Scene([done], Tabletop(board.picture(), dice=tuple(event["roll"])))
