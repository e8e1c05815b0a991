"""A game of Sequence for the terminal and for the browser, from its events."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from rich.console import Group, RenderableType
from rich.text import Text

from seqsim.games.display.board_picture import COLOURS, BoardPicture, Cell, colour_name
from seqsim.games.display.scenes import Card, Deed, Scene, Tabletop
from seqsim.games.display.transcript import (
    FollowedBoard,
    colours_of,
    ending,
    player_name,
    printed,
    title,
)
from seqsim.games.sequence.rules import FREE, SequenceRules
from seqsim.games.spec import Transcript
from seqsim.rules.cards import card_face, cell_name

KEY = "b g r y: a chip of that colour; in capitals, locked. [ ] marks the last move."

_TURNS = ("place", "remove", "claim", "pass")
_DEEDS = {
    "place": "plays {card} on {cell}",
    "remove": "plays {card} and removes {cell}",
    "claim": "claims the corner {cell}",
    "pass": "passes",
    "exchange": "turns in {card}",
    "take": "takes {card}",
    "discard": "gives up {card}",
    "forget-draw": "forgets to draw",
    "table-talk": "talks at the table",
    "forget-announce": "forgets to announce a Sequence",
    "announce": "announces a Sequence at last",
}

Event = Mapping[str, Any]

_BEFORE_THE_MOVE = ("announce", "exchange")
_MOVES = ("place", "remove", "claim", "pass")


def deed(event: Mapping[str, Any]) -> str:
    """What everyone at the table sees of an event, as in 'plays 7♥ on I5'."""
    cell = cell_name(*event["cell"]) if "cell" in event else ""
    words = _DEEDS[event["do"]].format(card=card_face(event.get("card", "")), cell=cell)
    if "unlocks" in event:
        return f"{words}, out of a Sequence"
    return f"{words}: a Sequence" if "locks" in event and event["do"] != "announce" else words


def move_text(card: str | None, cell: Cell | None) -> str:
    """A move as it could be typed: '7♥ I5', 'take 7♥', 'claim A1' or 'pass'."""
    if cell is None:
        return f"take {card_face(card)}" if card else "pass"
    return f"{card_face(card) if card else 'claim'} {cell_name(*cell)}"


def draw_position(
    rules: SequenceRules,
    chips: Mapping[int, int],
    locked: Sequence[int],
    side: int,
    hand: list[str],
    face_up: list[str],
) -> RenderableType:
    """The board, with the side on each covered cell, and the hand of the side to move."""
    width = len(rules.board[0])
    colours = {divmod(cell, width): COLOURS[owner] for cell, owner in chips.items()}
    board = BoardPicture(rules.faces(), colours, frozenset(divmod(cell, width) for cell in locked))
    cards = " ".join(map(card_face, hand))
    held = Text.assemble(colour_name(COLOURS[side]), f" holds {cards}")
    return Group(board, held, *face_up_line(face_up))


def face_up_line(cards: Sequence[str]) -> list[Text]:
    """A line for the row of a draft, if there is one."""
    return [Text(f"Face up: {' '.join(map(card_face, cards))}")] if cards else []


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
    yield from face_up_line(transcript.get("face_up", ()))
    yield Text()
    chips, turn = FollowedBoard(rules.faces(), colours), 0
    for event in transcript["events"]:
        chips.follow(event)
        turn += event["do"] in _TURNS
        number = f"{turn if event['do'] in _TURNS else '':>4}  "
        drawn = f"  (draws {card_face(event['draw'])})" if "draw" in event else ""
        drawn += f"  ({card_face(event['turn_up'])} is turned up)" if "turn_up" in event else ""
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
        has_moved = not turns or any(it["do"] in _MOVES for it in turns[-1])
        if has_moved and event["do"] in _BEFORE_THE_MOVE + _MOVES:
            turns.append([])
        turns[-1].append(event)
    return turns


def _deed(event: Event) -> Deed:
    drawn = card_face(event.get("draw", ""))
    return Deed(event["seat"], deed(event), event.get("printed", ""), drawn)


def corner_lines(rules: SequenceRules) -> Iterator[tuple[Cell, set[Cell]]]:
    """A free corner and the spaces that need a chip, for each line through one."""
    if rules.corners != "free":
        return
    faces = rules.faces()
    for line in rules.geometry.lines:
        cells = {divmod(cell, rules.geometry.width) for cell in line}
        corners = {(row, column) for row, column in cells if faces[row][column] == FREE}
        yield from ((corner, cells - corners) for corner in corners)


def used_corners(
    lines: Iterable[tuple[Cell, set[Cell]]], board: BoardPicture
) -> dict[Cell, tuple[str, ...]]:
    """No event names a corner, so it is found by the locked chips on its `corner_lines`."""
    used: dict[Cell, set[str]] = {}
    for corner, others in lines:
        if others <= board.locked and len(colours := {board.chips[at] for at in others}) == 1:
            used.setdefault(corner, set()).update(colours)
    return {corner: tuple(sorted(colours)) for corner, colours in used.items()}


def heart_of(rules: SequenceRules) -> frozenset[Cell]:
    """Its spaces, if the rules have one."""
    return frozenset(divmod(cell, len(rules.board[0])) for cell in rules.heart_cells)


def shown_card(rules: SequenceRules, name: str) -> Card:
    """With a note of what it can do, unless its name says that."""
    power = "wild" if name in rules.wild else "remove" if name in rules.remove else ""
    return Card(card_face(name), "" if power == name.lower() else power)


class _FollowedTable:
    def __init__(self, rules: SequenceRules, transcript: Transcript) -> None:
        self._board = FollowedBoard(rules.faces(), colours_of(transcript))
        self._hands = [list(hand) for hand in transcript.get("hands", ())]
        self._face_up = list(transcript.get("face_up", ()))
        self._rules, self._corner_lines = rules, list(corner_lines(rules))

    def follow(self, event: Event) -> None:
        self._board.follow(event)
        hand = self._hands[event["seat"]]
        if event["do"] == "take":
            self._face_up.remove(event["card"])
            self._face_up += [event["turn_up"]] if "turn_up" in event else []
            hand.append(event["card"])
        elif "card" in event:
            hand.remove(event["card"])
        if "draw" in event:
            hand.append(event["draw"])

    def now(self, turn: Sequence[Event] = ()) -> Tabletop:
        """The table, with the last card that was drawn in this turn marked as new."""
        hands = [list(map(self._card, hand)) for hand in self._hands]
        for event in turn:
            new = event["card"] if event["do"] == "take" else event.get("draw")
            if new and self._hands[event["seat"]][-1:] == [new]:
                hands[event["seat"]][-1] = self._card(new)._replace(is_new=True)
        board = self._board.picture()
        return Tabletop(
            board,
            list(map(tuple, hands)),
            heart=heart_of(self._rules),
            used_corners=used_corners(self._corner_lines, board),
            face_up=tuple(map(self._card, self._face_up)),
        )

    def _card(self, name: str) -> Card:
        return shown_card(self._rules, name)
