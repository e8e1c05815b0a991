"""The scenes of a game of Sequence Dice, from its events."""

from collections.abc import Iterator

from seqsim.games.dice.drawing import deed
from seqsim.games.dice.rules import DiceRules
from seqsim.games.display.board_picture import COLOURS
from seqsim.games.display.board_replay import FollowedBoard
from seqsim.games.display.scenes import Deed, Scene, Tabletop
from seqsim.games.spec import Transcript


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
