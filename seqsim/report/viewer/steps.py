"""What each place on the page shows at each step of a game.

A place is an element's id. A look is a value that the macro of its class's name draws.
"""

from collections.abc import Sequence
from typing import NamedTuple

from seqsim.games.display.board_picture import Cell
from seqsim.games.display.scenes import Card, Deed, Scene, Tabletop
from seqsim.report.viewer.commentary import Better, Comment
from seqsim.rules.cells import cell_name


class Space(NamedTuple):
    """A space of the board."""

    face: str
    chip: str  # A colour, or nothing.
    is_locked: bool
    mark: str  # "last", "played", "better" or nothing.
    used_by: tuple[str, ...]  # For a free corner, the colours whose Sequences run through it.


class Cards(NamedTuple):
    """A hand, a seat's slots, or the top discard."""

    cards: tuple[Card, ...]
    better: int | None = None  # Which of them the better move plays.


class Caption(NamedTuple):
    """A step in words."""

    title: str
    stage: str
    deeds: tuple[Deed, ...]
    dice: tuple[int, ...]
    comment: Comment | None
    is_end: bool
    is_before: bool = False  # Whether the table shows the better move.


Look = Space | Cards | Caption
Looks = dict[str, Look]


class Step(NamedTuple):
    """The page after a turn."""

    caption: Caption
    looks: Looks
    better_looks: Looks | None  # The page before that turn's move, with a better one marked.


def steps_of(scenes: Sequence[Scene], turns: int, comments: Sequence[Comment]) -> list[Step]:
    """A step for each scene. Step N follows turn N, as people count."""
    steps, by_number = [], dict(enumerate(comments, 1))
    for number, scene in enumerate(scenes):
        title, comment = _title(number, turns), by_number.get(number)
        is_end = number == len(scenes) - 1
        caption = Caption(title, scene.stage, tuple(scene.deeds), scene.table.dice, comment, is_end)
        last = _last_move(scene)
        looks = _looks(scene.table, dict.fromkeys(last, "last")) | {"caption": caption}
        better_looks = None
        if comment and comment.better and scene.before:
            better_looks = _better_looks(scene.before, scene.deeds[0].seat, last, comment.better)
            better_looks["caption"] = caption._replace(is_before=True)
        steps.append(Step(caption, looks, better_looks))
    return steps


def _title(number: int, turns: int) -> str:
    if number > turns:
        return f"Turn {number}, unfinished"
    return f"Turn {number} of {turns}" if number else "The start"


def _last_move(scene: Scene) -> list[Cell]:
    return list(scene.table.board.marks) if scene.table.board else []


def _better_looks(table: Tabletop, seat: int, played: list[Cell], better: Better) -> Looks:
    marks = dict.fromkeys(played, "played") | ({better.cell: "better"} if better.cell else {})
    hand = table.hands[seat]
    chosen = next((at for at, card in enumerate(hand) if card.face == better.face), None)
    return _looks(table, marks) | {f"cards-{seat}": Cards(hand, chosen)}


def _looks(table: Tabletop, marks: dict[Cell, str]) -> Looks:
    looks = _spaces(table, marks)
    for seat, cards in enumerate(table.hands or table.slots):
        looks[f"cards-{seat}"] = Cards(cards)
    if table.slots:
        looks["discard"] = Cards((table.discard,) if table.discard else ())
    return looks


def _spaces(table: Tabletop, marks: dict[Cell, str]) -> Looks:
    if not (board := table.board):
        return {}
    return {
        cell_name(*cell): Space(
            face,
            board.chips.get(cell, ""),
            cell in board.locked,
            marks.get(cell, ""),
            table.used_corners.get(cell, ()),
        )
        for row, faces in enumerate(board.faces)
        for column, face in enumerate(faces)
        for cell in [(row, column)]
    }
