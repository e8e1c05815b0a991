"""A game as one HTML file that needs nothing outside itself."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import jinja2
from rich.cells import cell_len

from seqsim.games.display.board_replay import player_name
from seqsim.games.display.transcript import colours_of, ending, title
from seqsim.games.spec import Transcript
from seqsim.report.formats import percent, printable, printable_line
from seqsim.report.render.html import templates_of
from seqsim.report.viewer.commentary import Commentary
from seqsim.report.viewer.steps import Look, Looks, Step, steps_of
from seqsim.rules.cards import PLAYING_CARDS, card_face
from seqsim.rules.cells import column_name
from seqsim.runs.names import shown_names
from seqsim.runs.plan import Plan

_SUITS = {card_face(card): card[-1] for card in PLAYING_CARDS}


class Seat(NamedTuple):
    """Who sits in a seat."""

    name: str  # As in "blue 2".
    colour: str  # Nothing, in a game without chips.
    entrant: str


def game_html(plan: Plan, transcript: Transcript, commentary: Commentary | None = None) -> str:
    """The page of one game of a run, from the object of `replay --json`."""
    scenes = list(plan.game.scenes(plan.rules, transcript))
    steps = steps_of(scenes, transcript["turns"], commentary.comments if commentary else ())
    table, shown = scenes[0].table, shown_names(plan)
    entrants = [printable(shown[name]) for name in transcript["entrants"]]
    seats = _seats(transcript, entrants, has_chips=table.board is not None)
    sides = [seat.colour or seat.name for seat in seats[: len(entrants)]]
    looks, playback = _playback(steps)
    result = ending(transcript | {"entrants": entrants}, sides).plain
    verdict = commentary.verdict if commentary else ()
    return _template().render(
        title=title(transcript, plan.rules.name).plain,
        lead=verdict if verdict and transcript["end"] == "won" else [result, *verdict],
        ending=result,
        last_printed=transcript.get("printed", ""),
        entrants=entrants,
        seats=seats,
        table=table,
        captions=[step.caption for step in steps],
        commentary=commentary,
        looks=[(type(look).__name__, look) for look in looks],
        playback=playback,
    )


def _seats(transcript: Transcript, entrants: Sequence[str], has_chips: bool) -> list[Seat]:
    players, colours = transcript["players"], colours_of(transcript)
    if not has_chips:
        return [Seat(f"seat {seat}", "", entrant) for seat, entrant in enumerate(entrants)]
    members = transcript.get("seats") or entrants
    return [
        Seat(
            player_name(seat, players, colours).plain,
            colours[seat % len(colours)],
            printable(members[seat % len(members)]),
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
                "better": better_looks and changes(looks, better_looks),
            }
        )
        shown = looks
    return list(numbers), playback


def _template() -> jinja2.Template:
    templates = templates_of("seqsim.report.viewer")
    templates.filters.update(
        printable_line=printable_line,
        percent=percent,
        column_name=column_name,
        letters=cell_len,
        suit=_SUITS.get,
    )
    return templates.get_template("game.html.jinja")
