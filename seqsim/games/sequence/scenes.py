"""The scenes of a game of Sequence, from its events."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from seqsim.games.display.board_picture import BoardPicture, Cell
from seqsim.games.display.board_replay import FollowedBoard
from seqsim.games.display.scenes import Card, Deed, Scene, Tabletop
from seqsim.games.display.transcript import colours_of
from seqsim.games.sequence.drawing import deed
from seqsim.games.sequence.rules import FREE, SequenceRules
from seqsim.games.spec import Transcript
from seqsim.rules.cards import card_face

Event = Mapping[str, Any]

_BEFORE_THE_MOVE = ("announce", "exchange")
_MOVES = ("place", "remove", "claim", "pass")


def scenes(rules: SequenceRules, transcript: Transcript) -> Iterator[Scene]:
    """The deal, and then each turn."""
    table = _FollowedTable(rules, transcript)
    yield Scene((), table.now())
    for turn in _turns(transcript["events"]):
        before = None
        for event in turn:
            if event["do"] in _MOVES:
                before = table.now()
            table.follow(event)
        yield Scene(list(map(_deed, turn)), table.now(turn), before)


def _turns(events: Sequence[Event]) -> list[list[Event]]:
    """Each move, with what led up to it and the slips that came after."""
    turns: list[list[Event]] = []
    for event in events:
        has_moved = not turns or turns[-1][-1]["do"] not in _BEFORE_THE_MOVE
        if has_moved and event["do"] in _BEFORE_THE_MOVE + _MOVES:
            turns.append([])
        turns[-1].append(event)
    return turns


def _deed(event: Event) -> Deed:
    drawn = card_face(event.get("draw", ""))
    return Deed(event["seat"], deed(event), event.get("printed", ""), drawn)


def _corner_lines(rules: SequenceRules) -> Iterator[tuple[Cell, set[Cell]]]:
    """A free corner and the spaces that need a chip, for each line through one."""
    if rules.corners != "free":
        return
    faces = rules.faces()
    for line in rules.geometry.lines:
        cells = {divmod(cell, rules.geometry.width) for cell in line}
        corners = {(row, column) for row, column in cells if faces[row][column] == FREE}
        yield from ((corner, cells - corners) for corner in corners)


class _FollowedTable:
    def __init__(self, rules: SequenceRules, transcript: Transcript) -> None:
        self._board = FollowedBoard(rules.faces(), colours_of(transcript))
        self._hands = [list(hand) for hand in transcript.get("hands", ())]
        self._powers = dict.fromkeys(rules.wild, "wild") | dict.fromkeys(rules.remove, "remove")
        self._corner_lines = list(_corner_lines(rules))

    def follow(self, event: Event) -> None:
        self._board.follow(event)
        hand = self._hands[event["seat"]]
        if "card" in event:
            hand.remove(event["card"])
        if "draw" in event:
            hand.append(event["draw"])

    def now(self, turn: Sequence[Event] = ()) -> Tabletop:
        """The table, with the last card that was drawn in this turn marked as new."""
        hands = [list(map(self._card, hand)) for hand in self._hands]
        for event in turn:
            if "draw" in event and self._hands[event["seat"]][-1:] == [event["draw"]]:
                hands[event["seat"]][-1] = self._card(event["draw"])._replace(is_new=True)
        board = self._board.picture()
        return Tabletop(board, list(map(tuple, hands)), used_corners=self._used_corners(board))

    def _used_corners(self, board: BoardPicture) -> dict[Cell, tuple[str, ...]]:
        """No event names a corner, so it is found by the locked chips in line with it."""
        used: dict[Cell, set[str]] = {}
        for corner, others in self._corner_lines:
            if others <= board.locked and len(colours := {board.chips[at] for at in others}) == 1:
                used.setdefault(corner, set()).update(colours)
        return {corner: tuple(sorted(colours)) for corner, colours in used.items()}

    def _card(self, name: str) -> Card:
        power = self._powers.get(name, "")
        return Card(card_face(name), "" if power == name.lower() else power)
