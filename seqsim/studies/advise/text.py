"""Advice in words, for `advise` and for the hints of `play`."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from seqsim.report.formats import bounds, percent
from seqsim.report.render.terminal import add_row, new_table
from seqsim.rules.cards import card_face
from seqsim.rules.cells import cell_name
from seqsim.studies.advise.adviser import Advice, RatedMove
from seqsim.wording import counted, listed


def move_text(move: RatedMove) -> str:
    """A move as it could be typed: '7♥ I5', 'claim A1' or 'pass'."""
    if move.cell is None:
        return "pass"
    return f"{card_face(move.card) if move.card else 'claim'} {cell_name(*move.cell)}"


def full_advice(advice: Advice) -> Iterator[RenderableType]:
    """What to do first, the table of moves, and how far to trust it."""
    if advice.turn_in:
        yield Text(_turn_in(advice.turn_in), style="bold")
        yield Text("Then ask again with the card that you draw. Only one is turned in a turn.")
    if advice.threats:
        yield Text(_threats(advice), style="bold")
    if not advice.moves:
        return
    if advice.turn_in or advice.threats:
        yield Text()
    table = new_table("Move", "Wins", "95% interval", "Why", left=(0, 3))
    for move in advice.moves:
        name = Text(move_text(move), style="bold" if move is advice.moves[0] else "")
        interval = bounds(move.chance, 1) if move.games else "certain"
        add_row(table, name, percent(move.chance.value), interval, move.reason)
    yield from (table, Text())
    if close := _too_close(advice):
        yield Text(close)
    if games := advice.moves[0].games:
        yield Text(f"Each chance is from {counted(games, 'game')} played to the end.", style="dim")


def hint(advice: Advice) -> list[str]:
    """The same in a few lines."""
    lines = [_turn_in(advice.turn_in)] if advice.turn_in else []
    width = max((len(move_text(move)) for move in advice.moves), default=0)
    lines += [
        f"{move_text(move):<{width}}  wins {percent(move.chance.value, 0):>3}  {move.reason}"
        for move in advice.moves
    ]
    return [*lines, close] if (close := _too_close(advice)) else lines


def _turn_in(card: str) -> str:
    return f"First turn in {card_face(card)}, which is dead."


def _threats(advice: Advice) -> str:
    gaps = listed((cell_name(*cell) for cell in advice.threats), "or")
    if not advice.threats_left:
        answer = "Only the moves that stop it are ranked"
    elif advice.threats_left < len(advice.threats):
        answer = "No move stops them all; those ranked stop some"
    else:
        answer = "No move stops it"
    return f"An opposing chip on {gaps} would win. {answer}."


def _too_close(advice: Advice) -> str:
    close = [move_text(move) for move in advice.moves if move.too_close]
    return f"Too close to call: {listed([move_text(advice.moves[0]), *close])}." if close else ""
