"""Asks a person for moves until the game is over, then offers to review and save it."""

import io
import signal
import sys

from rich.console import Console

from seqsim.cli.screen import game_screen
from seqsim.engine.table import NONE
from seqsim.errors import InputError
from seqsim.games.display.board_picture import COLOURS
from seqsim.games.sequence.play.state import ORDINARY, Move
from seqsim.games.sequence.typed_moves import MoveReader
from seqsim.progress import Progress
from seqsim.report.formats import printable, short_names
from seqsim.rules.cards import card_face, folded
from seqsim.studies.advise.asking import hint, read_colour
from seqsim.studies.play import InteractiveGame, Lineup
from seqsim.studies.result import print_result
from seqsim.wording import command, counted, listed

QUIT, YES, NO = ("quit", "q", "exit"), ("y", "yes"), ("n", "no")

_LONGEST_ANSWER = 60

_HINTS = 3
_LONGEST_NAME = 24
_MOST_SPACES_OFFERED = 4
_HELP = ("help", "?")
_KEY = "( ) your spaces   [ ] last moves   b: a blue chip, B: {}   hint, undo, help"
_HELP_LINES = (
    "7h       Play a card. You are asked which space, if there is a choice.",
    "7h i5    Play a card on a space: column, then row. i5 alone does too.",
    "jd e5    {wild} put a chip on any empty space; {remove} remove one.",
    "{exchange}",
    "hint     Show the best moves.   undo  Take yours back.   quit  Leave.",
    "Make {goal} of {line} in a straight line. {corners}",
    "{locks}",
    "{heart}",
)
_EXCHANGE = "turn in  Swap a dead card, all of whose spaces are covered, once a turn."
_NO_LOCKS = "A chip can be removed even from a Sequence, which then no longer counts."
_CORNERS = {
    "free": "A ** space counts for everyone.",
    "claimed": "Type claim to take a ** that ends one.",
    "blocked": "A ## space counts for nobody.",
}


def is_typed() -> bool:
    """Whether the answers come from a terminal."""
    return sys.stdin is not None and sys.stdin.isatty()


def _read_line() -> str:
    # Polars, if a plug-in imports it, makes Ctrl-C wait for Enter. Setting the handler undoes that.
    signal.signal(signal.SIGINT, signal.getsignal(signal.SIGINT))
    if isinstance(sys.stdin, io.TextIOWrapper) and sys.stdin.errors != "replace":
        sys.stdin.reconfigure(errors="replace")
    return sys.stdin.readline() if sys.stdin else ""


def ask(console: Console, question: str) -> str | None:
    """A line of input, or None when there is no more."""
    console.print(f"{question} ", end="", style="bold", soft_wrap=True)
    try:
        line = _read_line()
    except KeyboardInterrupt:
        console.print()
        raise
    answer = printable(line.lstrip("\ufeff")[:_LONGEST_ANSWER])
    if not (line and is_typed()):
        console.print(answer)  # Nobody's typing has ended the prompt's line.
    return answer if line else None


def after_game(game: InteractiveGame, console: Console) -> None:
    """Offers the review, and to save the game. A program at the end of a pipe is not asked."""
    if game.out:
        _save(game, console)
    if not is_typed():
        if not game.out:
            console.print("To keep a game for seqsim review, play it with --out.")
        return
    if _wants(console, "See a review of the game?"):
        from seqsim.studies.saved_game import review_of  # No game should wait for its imports.

        console.print()
        print_result(console, review_of(game))
        console.print()
    if not game.out and _wants(console, "Save the game?"):
        _save(game, console)


def _wants(console: Console, question: str) -> bool:
    """Asks until the answer is clear, since a slip of the finger would lose the game for good."""
    while (answer := ask(console, f"{question} (y/n)")) is not None:
        if folded(answer) in (*YES, *NO, *QUIT):
            return folded(answer) in YES
    return False


def _save(game: InteractiveGame, console: Console) -> None:
    from seqsim.studies.saved_game import save_game

    again = command("review", save_game(game, game.out), "0")
    console.print(f"Saved. To review it later: {again}", soft_wrap=True)


def play_at_terminal(lineup: Lineup, colour: str | None, console: Console) -> None:
    """Asks for the person's colour if none is given, then plays one game."""
    with Progress().explaining_compiles():
        if lineup.is_uneven or (colour := colour or _ask_colour(console)):
            Conversation(InteractiveGame(lineup, colour), console).run()


def _ask_colour(console: Console) -> str | None:
    """The person's colour, or None if they leave. Piped input is not asked."""
    if not is_typed():
        return COLOURS[0]
    while True:
        answer = ask(console, f"Your colour: {listed(COLOURS, 'or')}? [{COLOURS[0]}]")
        if answer is None or folded(answer) in QUIT:
            return None
        try:
            return read_colour(answer or COLOURS[0])
        except InputError as error:
            console.print(str(error))


class Conversation:
    """A terminal is redrawn for each question; a pipe gets the table once for each move."""

    def __init__(self, game: InteractiveGame, console: Console) -> None:
        self._game, self._stepper, self._console = game, game.stepper, console
        self._reader = MoveReader(game.stepper)
        self._message = self._opening()
        self._choices: list[Move] = []  # The moves of a card whose space is still to be named.
        self._has_declined = False
        self._is_drawn = False

    def run(self) -> None:
        """Plays the game to its end, or until the person leaves."""
        game = self._game
        game.play_others()
        while not game.is_over:
            self._show()
            answer = ask(self._console, self._question())
            if answer is None or folded(answer) in QUIT:
                unsaved = ", so it is not saved" if game.out else ""
                self._console.print(f"You leave the game{unsaved}. {self._same_deal()}")
                return
            try:
                self._message = self._respond(folded(answer))
            except InputError as error:
                self._message = [str(error)]
        self._message = [f"{game.ending()} {self._same_deal()}"]
        self._show()
        after_game(game, self._console)

    def _show(self) -> None:
        console = self._console
        if console.is_terminal or not self._is_drawn:
            parts = game_screen(
                console, self._game, self._message or [self._key()], self._open_cells()
            )
            if console.is_terminal:
                console.clear()
            else:
                console.print()
            for part in parts:
                console.print(part)
        elif self._message:
            console.print("\n".join(self._message))
        self._is_drawn = True

    def _open_cells(self) -> list[int]:
        """Where the chosen card can go, or else the hand. A Jack would mark the whole board."""
        power = self._stepper.layout.power
        moves = self._choices or self._stepper.legal_moves()
        plain = (move for move in moves if move.card == NONE or power[move.card] == ORDINARY)
        return [move.cell for move in plain if move.cell != NONE]

    def _offer(self) -> Move | None:
        exchanges = [] if self._has_declined or self._choices else self._reader.exchanges()
        return exchanges[0] if exchanges else None

    def _face(self, move: Move) -> str:
        return "your claim" if move.card == NONE else card_face(self._stepper.cards[move.card])

    def _question(self) -> str:
        if offer := self._offer():
            return f"{self._face(offer)} is dead. Turn it in for a new card? (y/n)"
        if not self._choices:
            return "Which face-up card do you take?" if self._stepper.table.taking else "Your move:"
        spaces = [self._reader.name_of(move.cell) for move in self._choices]
        few = f": {listed(spaces, 'or')}" if len(spaces) <= _MOST_SPACES_OFFERED else ""
        return f"Which space for {self._face(self._choices[0])}{few}?"

    def _respond(self, words: str) -> list[str]:
        """Acts on an answer, and gives what there is to say. Any question takes a whole move."""
        offer = self._offer()
        if words in _HELP:
            return self._help()
        if words == "hint":
            return self._hint()
        if words == "undo":
            self._game.undo()
            self._choices, self._has_declined, self._is_drawn = [], False, False
            return ["Your last move is taken back."]
        if not words:
            self._choices = []
        elif offer and words in YES:
            self._play(offer)
        elif offer and words in NO:
            self._has_declined = True
        elif self._choices and (words.isdecimal() or words in (*YES, *NO)):
            space = self._reader.name_of(self._choices[0].cell)
            return [f"Type a space, as in {space}, or another card. Enter alone goes back."]
        else:
            self._choices = self._reader.read(
                words, self._choices[0].card if self._choices else NONE
            )
            if len(self._choices) == 1:
                self._play(self._choices[0])
        return []

    def _play(self, move: Move) -> None:
        self._game.play(move)
        self._game.play_others()
        self._choices, self._has_declined, self._is_drawn = [], False, False

    def _hint(self) -> list[str]:
        if self._console.is_terminal:
            self._console.print("Thinking… ", end="", style="dim")
        return hint(self._game.advise(_HINTS))

    def _key(self) -> str:
        return _KEY.format("locked" if self._stepper.rules.locks else "counted")

    def _help(self) -> list[str]:
        rules, layout = self._stepper.rules, self._stepper.layout
        facts = {
            "wild": listed(map(card_face, rules.wild)) or "Wild cards",
            "remove": listed(map(card_face, rules.remove)) or "others",
            "goal": counted(int(self._stepper.table.goals[self._game.side]), "Sequence"),
            "line": layout.line,
            "exchange": _EXCHANGE if rules.exchange else "",
            "locks": "" if rules.locks else _NO_LOCKS,
            "heart": "The four centre spaces win too." if rules.heart else "",
            "corners": _CORNERS[rules.corners],
        }
        return [text for line in _HELP_LINES if (text := line.format(**facts))]

    def _opening(self) -> list[str]:
        company = f"{self._company()}. Seed {self._game.setup.seed}. Type help for help."
        return [self._who_starts(), company, *self._hands(), *self._stepper.rules.notices()]

    def _who_starts(self) -> str:
        game, cut = self._game, self._game.cut
        starts = f"{game.name_of(0)} starts" if game.seat else "you start"
        if cut is None:
            return f"The sides go in the order of their colours, so {starts}."
        own, lowest = card_face(cut.cards[0]), card_face(cut.cards[cut.dealer])
        if not cut.dealer:
            return f"You cut {own}, the lowest, and deal, so {starts}."
        dealer = game.name_of(cut.seat_of(cut.dealer))
        return f"You cut {own}; {dealer} cuts the lowest, {lowest}, and deals, so {starts}."

    def _hands(self) -> list[str]:
        """Their sizes, if they differ."""
        game = self._game
        sizes = {
            seat: int(game.stepper.table.opening_size[seat]) for seat in range(game.setup.players)
        }
        told = (f"{game.name_of(seat)} {size}" for seat, size in sizes.items())
        return [f"Cards in hand: {', '.join(told)}."] if len(set(sizes.values())) > 1 else []

    def _company(self) -> str:
        entrants = self._game.entrants
        names = short_names(list(entrants.values()), _LONGEST_NAME)
        if len(set(names)) == 1:
            return f"You play {'against' if len(names) == 1 else 'among copies of'} {names[0]}"
        seats = map(self._game.name_of, entrants)
        return "From your left: " + listed(map("{} ({})".format, names, seats))

    def _same_deal(self) -> str:
        return f"For this deal again: --seed {self._game.setup.seed}"
