"""Ranks the moves of a position of Sequence."""

from pathlib import Path
from typing import Any, NamedTuple

from seqsim.errors import InputError, suggest
from seqsim.games.display.board_picture import COLOURS
from seqsim.games.sequence.position.setup import arrange
from seqsim.games.sequence.rules import SequenceRules
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.games.spec import find_game
from seqsim.progress import Progress
from seqsim.runs.options import TableOptions, TableSetup, make_setup, parse_count, whole_number
from seqsim.studies.advise.advice import Advice
from seqsim.studies.advise.adviser import Adviser
from seqsim.studies.advise.typed_position import TypedPosition, read_position

MAX_GAMES = 10_000_000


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
    **options: Any,
) -> Advised:
    """The `top` best moves, as `seqsim advise` gives. `chips` are mine, theirs and a third's."""
    count, table = check_effort(games, top), TableOptions(**options)
    rules = sequence_rules("advise", table)
    own = None if colour is None else read_colour(colour)
    typed = TypedPosition(hand, chips, locked, discards, position, own)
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
            if advice.by_model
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
