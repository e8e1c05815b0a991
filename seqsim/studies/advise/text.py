"""Advice in words, for `advise` and for the hints of `play`."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from seqsim.games.sequence.chances import chance_text
from seqsim.games.sequence.drawing import move_text
from seqsim.report.formats import bounds, percent
from seqsim.report.render.terminal import add_row, new_table
from seqsim.rules.cards import card_face
from seqsim.rules.cells import cell_name
from seqsim.studies.advise.advice import Advice, RatedMove
from seqsim.wording import counted, listed


def _name(move: RatedMove) -> str:
    return move_text(move.card, move.cell)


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
    headers = ("Move", "Wins", *["95% interval"] * (not advice.by_model), "Why")
    table = new_table(*headers, left=(0, len(headers) - 1))
    for move in advice.moves:
        name = Text(_name(move), style="bold" if move is advice.moves[0] else "")
        interval = bounds(move.chance, 1) if move.games else "certain"
        chance = percent(move.chance.value), *[interval] * (not advice.by_model)
        add_row(table, name, *chance, move.reason)
    yield from (table, Text())
    if close := _too_close(advice):
        yield Text(close)
    if advice.gamble:
        yield Text(
            "If that threat has stood for a whole round, its owner may lack the card, and "
            f"{_name(advice.gamble)} may be worth the risk."
        )
    if games := advice.moves[0].games:
        why = f", as the model was not trained for {advice.untrained_for}" * bool(
            advice.untrained_for
        )
        yield Text(
            f"Each chance is from {counted(games, 'game')} played to the end{why}.", style="dim"
        )
    elif advice.moves[0].chance.value < 1:
        yield Text("The chances are those of seqsim's model, between strong players.", style="dim")


def hint(advice: Advice) -> list[str]:
    """The same in a few lines."""
    lines = [_turn_in(advice.turn_in)] if advice.turn_in else []
    lines += [_threats(advice)] if advice.takes_risk else []
    width = max((len(_name(move)) for move in advice.moves), default=0)
    lines += [
        f"{_name(move):<{width}}  wins {chance_text(move.chance.value):>3}  {move.reason}"
        for move in advice.moves
    ]
    return [*lines, close] if (close := _too_close(advice)) else lines


def _turn_in(card: str) -> str:
    return f"First turn in {card_face(card)}, which is dead."


def _threats(advice: Advice) -> str:
    gaps = listed((cell_name(*cell) for cell in advice.threats), "or")
    if advice.takes_risk:
        answer = "The best move takes that risk"
    elif not advice.threats_left:
        answer = "Only the moves that stop it are ranked"
    elif advice.threats_left < len(advice.threats):
        answer = "No move stops them all; those ranked stop some"
    else:
        answer = "No move stops it"
    return f"An opposing chip on {gaps} would win. {answer}."


def _too_close(advice: Advice) -> str:
    close = [_name(move) for move in advice.moves if move.too_close]
    return f"Too close to call: {listed([_name(advice.moves[0]), *close])}." if close else ""
