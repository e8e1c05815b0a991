"""A game that can be stepped through, as a page of its own or as part of a report.

A place is an element's `data-place`. A look is a value that the macro of its class's name draws.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from seqsim.games.display.board_picture import Cell
from seqsim.games.display.scenes import Card, Deed, Scene, Tabletop
from seqsim.games.display.transcript import colours_of, ending_sentences, player_name, title
from seqsim.games.spec import Transcript
from seqsim.plans.plan import Plan, shown_members, shown_names
from seqsim.report.formats import short_names
from seqsim.report.render.files import render
from seqsim.rules.cards import cell_name
from seqsim.runs.looking import StoredGame

_NAME_WIDTH = 28


class Better(NamedTuple):
    """A move that would have been better. A claim has no card, and a pass no cell either."""

    face: str | None
    cell: Cell | None
    words: str


class Comment(NamedTuple):
    """One turn, judged."""

    side: int
    grade: str
    is_error: bool
    words: str
    better: Better | None
    luck: str  # What its draws did, if that was much.


class Moment(NamedTuple):
    """A move or a draw that mattered."""

    turn: int  # As people count, with 0 for the deal.
    label: str
    what: str
    why: str
    shows_better: bool


class Commentary(NamedTuple):
    """The verdict on a game, and a comment on each of its turns."""

    verdict: Sequence[str]
    moments: Sequence[Moment]
    comments: Sequence[Comment]
    course: Sequence[Sequence[float]]  # Each side's chance, from the deal on.


class Space(NamedTuple):
    """A space of the board."""

    face: str
    chip: str  # A colour, or nothing.
    is_locked: bool
    mark: str  # "last", "played", "better" or nothing.
    used_by: tuple[str, ...]  # For a free corner, the colours whose Sequences run through it.
    in_heart: bool


class Cards(NamedTuple):
    """A hand, a seat's slots, or the top discard."""

    cards: tuple[Card, ...]
    better: int | None = None  # Which of them the better move plays.


class Goals(NamedTuple):
    """The Sequences that each side has, and those that it needs."""

    sides: tuple[tuple[int, int], ...]


class Caption(NamedTuple):
    """A step in words."""

    title: str
    stage: str
    deeds: tuple[Deed, ...]
    dice: tuple[int, ...]
    comment: Comment | None
    is_end: bool
    is_before: bool = False  # Whether the table shows the better move.


Look = Space | Cards | Goals | Caption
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
    is_take = better.face and not better.cell
    place, cards = ("face-up", table.face_up) if is_take else (f"cards-{seat}", table.hands[seat])
    chosen = next((at for at, card in enumerate(cards) if card.face == better.face), None)
    return _looks(table, marks) | {place: Cards(cards, chosen)}


def _looks(table: Tabletop, marks: dict[Cell, str]) -> Looks:
    looks = space_looks(table, marks)
    for seat, cards in enumerate(table.hands or table.slots):
        looks[f"cards-{seat}"] = Cards(cards)
    if table.hands:
        looks["face-up"] = Cards(table.face_up)
    if table.slots:
        looks["discard"] = Cards((table.discard,) if table.discard else ())
    return looks


def space_looks(table: Tabletop, marks: dict[Cell, str]) -> Looks:
    """Each space of the board, by its name."""
    if not (board := table.board):
        return {}
    return {
        cell_name(*cell): Space(
            face,
            board.chips.get(cell, ""),
            cell in board.locked,
            marks.get(cell, ""),
            table.used_corners.get(cell, ()),
            cell in table.heart,
        )
        for row, faces in enumerate(board.faces)
        for column, face in enumerate(faces)
        for cell in [(row, column)]
    }


class Seat(NamedTuple):
    """Who sits in a seat."""

    name: str  # As in "blue 2".
    colour: str  # Nothing, in a game without chips.
    entrant: str


def game_html(stored: StoredGame, commentary: Commentary | None = None) -> str:
    """One game as a whole file."""
    return render("base.html.jinja", **game_alone(stored, commentary))


def game_alone(stored: StoredGame, commentary: Commentary | None) -> dict[str, Any]:
    """The `title` and the `games` of a page that has only this one."""
    shown = shown_names(stored.plan)
    heading = f"Game {stored.game}: {' v '.join(shown[name] for name in stored.entrants)}"
    return {"title": heading, "games": [_article(stored, commentary, "")]}


def game_in_report(
    stored: StoredGame, commentary: Commentary | None = None, author: str = ""
) -> str:
    """One of `Page.games`. For the `author` of one entrant, it has nobody else's prints."""
    return _article(stored, commentary, f"game-{stored.game}&", author)


def _article(
    stored: StoredGame, commentary: Commentary | None, prefix: str, author: str = ""
) -> str:
    """`prefix` starts the address of each of its turns."""
    plan, transcript = stored.plan, stored.transcript()
    for event in transcript["events"] if author else ():
        if stored.entrants[event["seat"] % plan.sides] != author:
            event.pop("printed", None)
    scenes = list(plan.game.scenes(plan.rules, transcript))
    steps = steps_of(scenes, transcript["turns"], commentary.comments if commentary else ())
    for step, goals in zip(steps, _goals_by_turn(stored), strict=False):
        step.looks["goals"] = goals
    table, shown = scenes[0].table, shown_names(plan)
    entrants = short_names([shown[name] for name in stored.entrants], _NAME_WIDTH)
    seats = _seats(plan, transcript, entrants, has_chips=table.board is not None)
    sides = [seat.colour or seat.name for seat in seats[: len(entrants)]]
    looks, playback = _playback(steps)
    result = ending_sentences(transcript | {"entrants": entrants}, sides)
    verdict = commentary.verdict if commentary else ()
    return render(
        "game.html.jinja",
        game=stored.game,
        prefix=prefix,
        title=title(transcript, plan.rules.name).plain,
        lead=[*verdict, *result] if transcript["end"] == "won" else result,
        ending=result,
        last_printed=transcript.get("printed", ""),
        entrants=entrants,
        seats=seats,
        table=table,
        captions=[step.caption for step in steps],
        commentary=commentary,
        final={place: look for step in steps for place, look in step.looks.items()},
        looks=looks,
        playback=playback,
    )


def _goals_by_turn(stored: StoredGame) -> list[Goals]:
    """From the deal on, if the game has goals to show."""
    stepper = stored.begun()
    by_turn = {0: stepper.goals()}
    for move in stored.moves if by_turn[0] else ():
        stepper.play(move)
        by_turn[stepper.table.turns] = stepper.goals()
    return [Goals(sides) for sides in by_turn.values() if sides]


def _seats(
    plan: Plan, transcript: Transcript, entrants: Sequence[str], has_chips: bool
) -> list[Seat]:
    players, colours = transcript["players"], colours_of(transcript)
    if not has_chips:
        return [Seat(f"seat {seat}", "", entrant) for seat, entrant in enumerate(entrants)]
    shown = shown_members(plan)
    members = (
        short_names([shown[it] for it in transcript.get("seats", ())], _NAME_WIDTH) or entrants
    )
    return [
        Seat(
            player_name(seat, players, colours).plain,
            colours[seat % len(colours)],
            members[seat % len(members)],
        )
        for seat in range(players)
    ]


def _playback(steps: Sequence[Step]) -> tuple[list[Look], list[dict[str, Any]]]:
    """Every distinct look, and for the script, the places that each step changes to which."""
    numbers: dict[Look, int] = {}

    def changes(old: Looks, new: Looks) -> dict[str, int]:
        changed = (place for place in new if new[place] != old.get(place))
        return {place: numbers.setdefault(new[place], len(numbers)) for place in changed}

    playback, shown = [], Looks()
    for caption, looks, better_looks in steps:
        playback.append(
            {
                "title": caption.title,
                "seat": caption.deeds[0].seat if caption.deeds else None,
                "isError": bool(caption.comment and caption.comment.is_error),
                "changes": changes(shown, looks),
                "better": better_looks and changes(looks, shown | better_looks),
            }
        )
        shown = looks
    return list(numbers), playback
