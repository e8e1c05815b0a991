"""From a position as a person types it to advice in words."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from rich.console import RenderableType
from rich.text import Text

from seqsim.arguments import whole_number
from seqsim.errors import InputError, suggest
from seqsim.games.display.board_picture import COLOURS, Cell
from seqsim.games.sequence.chances import chance_text
from seqsim.games.sequence.position import (
    DrawnChips,
    PositionSpec,
    arrange,
    likely_discards,
    parse_cards,
    parse_cells,
    read_drawing,
)
from seqsim.games.sequence.rules import SequenceRules
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.games.sequence.view import move_text
from seqsim.games.spec import find_game
from seqsim.plans.options import TableOptions, TableSetup, make_setup, parse_count
from seqsim.progress import Progress
from seqsim.report.formats import bounds, percent
from seqsim.report.render.terminal import add_row, new_table
from seqsim.rules.cards import card_face, cell_name
from seqsim.studies.advise.adviser import Advice, Adviser, RatedMove
from seqsim.wording import counted, listed

_CHIP_OPTIONS = ("--mine", "--theirs", "--third")

MAX_GAMES = 10_000_000


@dataclass(frozen=True)
class TypedPosition:
    """The options that describe a position, as they were typed."""

    hand: str
    chips: tuple[str, str, str] = ("", "", "")  # Mine, the next side's and the third side's.
    locked: str = ""
    discards: str | None = None  # None if they are to be guessed.
    drawing: Path | None = None
    colour: str | None = None  # None for the one that the drawing names, or else blue.
    face_up: str = ""
    known: str = ""


def read_position(
    typed: TypedPosition, rules: SequenceRules, players: int | None, sides: int | None
) -> tuple[PositionSpec, int]:
    """The spec, which has a colour for each side, and the number of players."""
    pasted = read_drawing(typed.drawing, rules) if typed.drawing else DrawnChips({}, frozenset())
    drawn = {cell: COLOURS[side] for cell, side in pasted.sides.items()}
    own = typed.colour or pasted.own_colour or _default_colour(set(drawn.values()))
    seen = {own, *drawn.values()}
    fewest = max(len(seen), len(_CHIP_OPTIONS) if typed.chips[-1].strip() else 0)
    players, sides = rules.table(players, sides or _fewest_sides(rules, players, fewest))
    if sides < fewest:
        raise InputError(
            f"The position has {fewest} sides, but {players} players in {sides} sides were "
            "given. Change --players and --sides, or leave out a side's chips."
        )
    unseen = [colour for colour in COLOURS if colour not in seen]
    colours = sorted([*seen, *unseen][:sides], key=COLOURS.index)
    seat = colours.index(own)
    chips = {cell: colours.index(colour) for cell, colour in drawn.items()}
    _add_typed_chips(chips, typed, rules, seat, sides)
    locked = pasted.locked | frozenset(parse_cells(typed.locked, rules))
    goals = {colours.index(colour): goal for colour, goal in pasted.goals if colour in colours}
    hand = parse_cards(typed.hand, rules)
    face_up, known = (parse_cards(cards, rules) for cards in (typed.face_up, typed.known))
    spec = PositionSpec(
        chips, hand, seat, locked, colours=colours, goals=goals, face_up=face_up, known=known
    )
    if typed.discards is None:
        return replace(spec, discards=likely_discards(spec, rules, players)), players
    return replace(spec, discards=parse_cards(typed.discards, rules)), players


def _default_colour(drawn: set[str]) -> str:
    """Blue, unless that would seat the person as a stranger at other sides' game."""
    if len(drawn) > 1 and COLOURS[0] not in drawn:
        chips = listed(sorted(drawn, key=COLOURS.index))
        raise InputError(f"The drawing has only {chips} chips. Say your colour with --colour.")
    return COLOURS[0]


def _fewest_sides(rules: SequenceRules, players: int | None, at_least: int) -> int | None:
    possible = rules.side_counts if players is None else rules.sides_for(players)
    return min((sides for sides in possible if sides >= at_least), default=None)


def _add_typed_chips(
    chips: dict[Cell, int], typed: TypedPosition, rules: SequenceRules, seat: int, sides: int
) -> None:
    given_in = dict.fromkeys(chips, "the drawing")
    for turn, (option, cells) in enumerate(zip(_CHIP_OPTIONS, typed.chips, strict=True)):
        for cell in parse_cells(cells, rules):
            if given_in.get(cell) == option:
                raise InputError(f"{cell_name(*cell)} is in {option} twice. Remove one.")
            if cell in given_in:
                raise InputError(
                    f"{cell_name(*cell)} has two chips: one in {given_in[cell]} and another in "
                    f"{option}. Remove one."
                )
            chips[cell], given_in[cell] = (seat + turn) % sides, option


def _name(move: RatedMove) -> str:
    return move_text(move.card, move.cell)


def full_advice(advice: Advice) -> Iterator[RenderableType]:
    """What to do first, the table of moves, and how far to trust it."""
    if advice.turn_in:
        yield Text(_turn_in(advice), style="bold")
        yield Text("Then ask again with your new card. Only one is turned in a turn.")
    if advice.threats:
        yield Text(threat_words(advice), style="bold")
    if not advice.moves:
        return
    if advice.turn_in or advice.threats:
        yield Text()
    best = advice.moves[0]
    headers = ("Move", *["Wins"] * bool(best.chance), *["95% interval"] * bool(best.games), "Why")
    table = new_table(*headers, left=(0, len(headers) - 1))
    for move in advice.moves:
        figures = [percent(move.chance.value), bounds(move.chance, 1)] if move.chance else []
        name = Text(_name(move), style="bold" if move is best else "")
        add_row(table, name, *figures[: len(headers) - 2], move.reason)
    yield from (table, Text())
    if advice.take:
        yield Text(f"After {_name(best)}, take {card_face(advice.take)}.", style="bold")
    if close := _too_close(advice):
        yield Text(close)
    if advice.gamble:
        yield Text(
            "If that threat has stood for a whole round, its owner may lack the card, and "
            f"{_name(advice.gamble)} may be worth the risk."
        )
    if best.games:
        yield Text(
            f"Each chance is from {counted(best.games, 'game')} played to the end.", style="dim"
        )
    elif not best.chance:
        yield Text(
            "At this table seqsim's chances would not be true, so it gives none.", style="dim"
        )
    elif best.chance.value < 1:
        yield Text("The chances are those of seqsim's model, between strong players.", style="dim")


def hint(advice: Advice) -> list[str]:
    """The same in a few lines."""
    lines = [_turn_in(advice)] if advice.turn_in else []
    lines += [threat_words(advice)] if advice.takes_risk else []
    width = max((len(_name(move)) for move in advice.moves), default=0)
    lines += [
        f"{_name(move):<{width}}  {wins}{move.reason}"
        for move in advice.moves
        for wins in [f"wins {chance_text(move.chance.value):>3}  " if move.chance else ""]
    ]
    return [*lines, close] if (close := _too_close(advice)) else lines


def _turn_in(advice: Advice) -> str:
    take = f", and take {card_face(advice.take)}" if advice.take else ""
    return f"First turn in {card_face(advice.turn_in or '')}, which is dead{take}."


def threat_words(advice: Advice) -> str:
    """Where a rival would win, and what the advice does about that."""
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


class Advised(NamedTuple):
    """Advice, with the position as it was understood."""

    advice: Advice
    setup: TableSetup
    stepper: SequenceStepper
    colours: list[str]  # One for each side.
    cautions: list[str]


def rank_moves(
    hand: str,
    *,
    games: int | str | None,
    top: int,
    chips: tuple[str, str, str] = ("", "", ""),
    locked: str = "",
    discards: str | None = None,
    position: Path | None = None,
    colour: str | None = None,
    face_up: str = "",
    known: str = "",
    **options: Any,
) -> Advised:
    """The `top` best moves, as `seqsim advise` gives. `chips` are mine, theirs and a third's."""
    count, table = check_effort(games, top), TableOptions(**options)
    rules = sequence_rules("advise", table)
    own = None if colour is None else read_colour(colour)
    typed = TypedPosition(hand, chips, locked, discards, position, own, face_up, known)
    spec, players = read_position(typed, rules, table.players, table.sides)
    setup = make_setup(rules, players, len(spec.colours), table.seed)
    with Progress().explaining_compiles():
        stepper = SequenceStepper(rules, setup.players, setup.sides, setup.seed)
        arrange(stepper, spec)
        advice = Adviser(stepper, spec.colours).advise(count, top)
    cautions = list(rules.notices())
    if len(spec.hand) < (dealt := stepper.table.opening_size[spec.seat]):
        held = f"{len(spec.hand)} of {dealt} cards"
        hand = (
            f"in which only {held} are of use"
            if count is None
            else f"that stays at {held} all game"
        )
        cautions.append(f"The chances are for a hand {hand}. If you hold more, give them all.")
    return Advised(advice, setup, stepper, list(spec.colours), cautions)


def check_effort(games: int | str | None, top: int) -> int | None:
    """Refuses too many games or too few moves. Gives the games to play out, if any."""
    count = None if games is None else parse_count(games)
    if count and count > MAX_GAMES:
        raise InputError(f"--games {games} is past advise's limit of {MAX_GAMES:,}. Ask for fewer.")
    if whole_number(top, "top") < 1:
        raise InputError(f"--top must be 1 or more, not {top}.")
    return count


def sequence_rules(command: str, table: TableOptions) -> SequenceRules:
    """The rules that some options come to, for a command that knows only Sequence."""
    rules = table.load_rules()
    if not isinstance(rules, SequenceRules):
        raise InputError(
            f"seqsim {command} knows only Sequence and its editions, not "
            f"{find_game(rules.game).title}. Choose other --rules, or use seqsim tournament."
        )
    return rules


def read_colour(typed: str) -> str:
    """A colour, from its name or the start of it."""
    start = typed.strip().lower()
    for colour in COLOURS:
        if start and colour.startswith(start):
            return colour
    raise InputError(f"There are no {typed.strip()!r} chips. {suggest(typed, COLOURS)}")
