"""Why a game was lost, and the moments that mattered, in a player's words."""

from collections.abc import Iterator
from typing import NamedTuple

from seqsim.games.sequence.chances import chance_text
from seqsim.games.sequence.course import Luck
from seqsim.games.sequence.view import move_text
from seqsim.report.formats import short_names
from seqsim.report.viewer import Better, Comment, Commentary, Moment
from seqsim.rules.cards import card_face, cell_name
from seqsim.studies.review.game import ERRORS, GRADES, GameReview, JudgedTurn, Play

NAME_WIDTH = 20

_WORTH_SHOWING = 0.01  # A smaller loss would not show in whole percentages.
_STEEP = 0.3
_TELLING_LUCK = 0.1
_MOST_MOMENTS, _MOST_DRAWS = 7, 3
_PERSON = "you"


class Subject(NamedTuple):
    """How sentences speak of one side."""

    name: str
    it: str
    its: str


class Story:
    """The words for one review. `own` is the side that is spoken to as "you", if any is."""

    def __init__(self, review: GameReview, own: int | None, first_turn: int = 0) -> None:
        """Errors before `first_turn` were somebody else's, and are not dwelt on."""
        self._first_turn = first_turn
        self._review, sides = review, range(len(review.entrants))
        if own is None and _PERSON in review.players:
            own = review.players.index(_PERSON) % len(sides)
        entrants = short_names(review.shown, NAME_WIDTH)
        self.names = list(map("{} ({})".format, entrants, review.colours))
        self._subjects = [
            Subject("you", "you", "your") if side == own else Subject(self.names[side], "it", "its")
            for side in sides
        ]
        losers = [side for side in sides if side != review.winner]
        if review.forfeited_by is not None:
            losers = [review.forfeited_by % len(sides)]
        nearest = max(losers, key=lambda side: max(chances[side] for chances in review.course))
        self.loser = own if own in losers else nearest
        self._own = own

    def verdict(self) -> list[str]:
        """The answer first, and then what else bears on it."""
        review, loser = self._review, self.loser
        if review.forfeited_by is not None:
            who = self._player(review.forfeited_by)
            return [f"Nobody won on the board: {who} forfeited on turn {len(review.turns) + 1}."]
        if review.winner is None:
            return ["Nobody won: the game was drawn, as the turns or the cards ran out."]
        sentences = self._why_lost(loser, self._subjects[loser])
        if self._own == review.winner:
            sentences[0] = f"You won. {sentences[0]}"
        elif sentences[0].startswith(_PERSON):
            sentences[0] = f"Y{sentences[0][1:]}"
        return sentences

    def _why_lost(self, side: int, subject: Subject) -> list[str]:
        account, (name, it, its) = self._review.sides[side], subject
        error = next((turn for turn in self._errors() if turn.side == side), None)
        is_unlucky = account.cards < -_TELLING_LUCK
        cards = (
            "the better" if account.cards > _TELLING_LUCK else "the worse" if is_unlucky else "fair"
        )
        had = f"{name} had {cards} cards"
        blow = self._when(min(self._review.luck, key=lambda luck: luck.of(side)))
        by_cards = f"{name} lost mainly to the cards. The worst luck came {blow}."
        is_by_cards = account.cards < min(account.play, 0)
        turning = self._turning_point(side, error)
        if error is None and is_unlucky and is_by_cards:
            return [by_cards, f"{_opening(self._player(side))} made no real mistake."]
        if error is None:
            sound = (
                f"{its.capitalize()} moves were sound for what {it} could see, but the hidden "
                "cards happened to suit other ones."
            )
            return [f"{had} and made no real mistake, but lost.", *(turning or [sound])]
        when, better = (
            f"on turn {error.turn + 1}, when {it} {deed(error.played)}",
            better_move(error),
        )
        if error.missed_win:
            return [f"{had}, {'but still' if is_unlucky else 'and'} missed a win {when}.", better]
        if is_by_cards:
            return [by_cards, f"{_opening(self._whose(side))} costliest move was {when}. {better}"]
        then, *later = (chances[side] for chances in self._review.course[error.turn :])
        joint, even = "but" if is_unlucky else "and", 1 / len(self.names)
        if error.loss >= GRADES["mistake"] and max(later) < min(then - _TELLING_LUCK, even):
            return [f"{had}, {joint} lost it {when}.", better]
        costliest = f"{its.capitalize()} costliest move was {when}."
        return [f"{had}, {joint} lost mainly by {its} play. {costliest}", better, *turning]

    def _turning_point(self, side: int, told: JudgedTurn | None) -> list[str]:
        """The last time that the side's chance fell steeply, unless that has been told."""
        course = [chances[side] for chances in self._review.course]
        steep = [at for at in range(len(course) - 1) if course[at] - course[at + 1] >= _STEEP]
        if not steep or (told and told.turn == steep[-1]):
            return []
        turn = self._review.turns[steep[-1]]
        draws = [it for it in self._review.luck if it.turn == turn.turn and it.card]
        when = f"on turn {turn.turn + 1}, when {self._player(turn.seat)} {deed(turn.played)}"
        if draws and (worst := min(draws, key=lambda it: it.of(side))).of(side) < -_STEEP / 2:
            when = self._when(worst)
        elif turn.side == side and turn.grade not in ERRORS:
            when += ": a fair risk, but a rival held the card to punish it"
        before, after = map(chance_text, course[turn.turn : turn.turn + 2])
        return [f"{_opening(self._whose(side))} chance fell from {before} to {after} {when}."]

    def _failed_risks(self) -> Iterator[tuple[float, Moment]]:
        """Sound moves that the hidden cards punished."""
        review = self._review
        for turn in review.turns:
            before, after = (it[turn.side] for it in review.course[turn.turn : turn.turn + 2])
            drawn = sum(it.of(turn.side) for it in review.luck[1:] if it.turn == turn.turn)
            if (fall := before + drawn - after) >= _STEEP and turn.grade not in ERRORS:
                why = (
                    "That was sound, but a rival held the card to punish it. "
                    f"{_opening(self._whose(turn.side))} chance fell from {chance_text(before)} to "
                    f"{chance_text(after)}."
                )
                what = _opening(f"{self._player(turn.seat)} {deed(turn.played)}")
                yield fall, Moment(turn.turn + 1, "Risk", what, why, False)

    def moments(self) -> list[Moment]:
        """Every missed win, and the worst of the other moves and draws, worst first."""
        review, errors = self._review, self._errors()
        draws = sorted(review.luck, key=lambda luck: -self._size(luck))[:_MOST_DRAWS]
        draws = [luck for luck in draws if self._size(luck) >= _TELLING_LUCK]
        # The loser's come first, so that one bad player does not crowd out the others' errors.
        shown = sorted(errors, key=lambda turn: not (turn.missed_win or turn.side == self.loser))
        room = max(_MOST_MOMENTS - len(draws), sum(turn.missed_win for turn in errors))
        shown = [turn for at, turn in enumerate(shown) if at < room or turn.missed_win]
        sized = [(turn.missed_win + turn.loss, self._error_moment(turn)) for turn in shown]
        sized += [(self._size(luck), self._luck_moment(luck)) for luck in draws]
        sized += self._failed_risks()
        return [moment for _, moment in sorted(sized, reverse=True)]

    def commentary(self) -> Commentary:
        """All that the game's page says."""
        comments = list(map(self._comment, self._review.turns))
        course = [chances.tolist() for chances in self._review.course]
        return Commentary(self.verdict(), self.moments(), comments, course)

    def _errors(self) -> list[JudgedTurn]:
        errors = (turn for turn in self._review.turns[self._first_turn :] if turn.grade in ERRORS)
        return sorted(errors, key=lambda turn: (not turn.missed_win, -turn.loss))

    def _player(self, seat: int) -> str:
        """'you', 'green', or 'green 2' in a team."""
        number, side = divmod(seat, len(self.names))
        if len(self._review.players) > len(self.names):
            is_person = self._review.players[seat] == _PERSON
            return _PERSON if is_person else f"{self._review.colours[side]} {number + 1}"
        return _PERSON if side == self._own else self._review.colours[side]

    def _whose(self, side: int) -> str:
        return "your" if side == self._own else f"{self._review.colours[side]}'s"

    def _size(self, luck: Luck) -> float:
        return abs(luck.of(self.loser if luck.kind == "deal" else luck.seat % len(self.names)))

    def _when(self, luck: Luck) -> str:
        if luck.kind == "deal":
            return "in the deal"
        return f"on turn {luck.turn + 1}, when {self._player(luck.seat)} {self._drew(luck)}"

    def _drew(self, luck: Luck) -> str:
        card = f"{card_face(luck.card or '')}{' for a dead card' * (luck.kind == 'exchange')}"
        if self._review.has_draft:
            return f"turned up {card_face(luck.card or '')}"
        if luck.of(luck.seat % len(self.names)) < 0:
            return f"drew only {card}"
        return f"drew {card}{self._review.uses.get((luck.turn, luck.kind), '')}"

    def _swing(self, luck: Luck) -> str:
        side = self.loser if luck.kind == "deal" else luck.seat % len(self.names)
        before, after = chance_text(luck.before[side]), chance_text(luck.after[side])
        went = "rose" if luck.of(side) > 0 else "fell"
        return f"{self._whose(side)} chance {went} from {before} to {after}"

    def _luck_moment(self, luck: Luck) -> Moment:
        if luck.kind == "deal":
            return Moment(
                0, "Luck", "The cards were dealt", f"{_opening(self._swing(luck))}.", False
            )
        what = _opening(f"{self._player(luck.seat)} {self._drew(luck)}")
        return Moment(luck.turn + 1, "Luck", what, f"{_opening(self._swing(luck))}.", False)

    def _error_moment(self, turn: JudgedTurn) -> Moment:
        label = "Missed win" if turn.missed_win else turn.grade.capitalize()
        what = _opening(f"{self._player(turn.seat)} {deed(turn.played)}")
        return Moment(turn.turn + 1, label, what, better_move(turn), True)

    def _comment(self, turn: JudgedTurn) -> Comment:
        words = (
            f"It {turn.played.reason}."
            if any(turn.played[:2])
            else f"{_opening(turn.played.reason)}."
        )
        better = None
        if turn.loss >= _WORTH_SHOWING or turn.missed_win:
            better = Better(
                turn.best.card and card_face(turn.best.card), turn.best.cell, better_move(turn)
            )
        draws = (it for it in self._review.luck if it.turn == turn.turn and it.card)
        luck = "".join(
            f"With the {card_face(it.card or '')}, {self._swing(it)}. "
            for it in draws
            if self._size(it) >= _TELLING_LUCK / 2
        )
        return Comment(turn.side, turn.grade, turn.grade in ERRORS, words, better, luck.strip())


def deed(play: Play) -> str:
    """'played 7♥ on I5', 'removed I5 with J♠', 'took 7♥', 'claimed A1' or 'passed'."""
    if play.cell is None:
        return f"took {card_face(play.card)}" if play.card else "passed"
    where = cell_name(*play.cell)
    if play.card and play.removes:
        return f"removed {where} with {card_face(play.card)}"
    return f"played {card_face(play.card)} on {where}" if play.card else f"claimed {where}"


def better_move(turn: JudgedTurn) -> str:
    """The best move, what it does, and how much better it is."""
    card, cell, reason, removes = turn.best
    move = (
        f"{card_face(card)} {'to remove' if removes else 'on'} {cell_name(*cell)}"
        if card and cell
        else f"to {move_text(card, cell)}"
    )
    if turn.missed_win:
        return f"Better was {move}, which {reason}."
    more = round(100 * turn.loss)
    return (
        f"Better was {move}, which {reason}. That wins {more} more game{'s' * (more != 1)} in 100."
    )


def _opening(words: str) -> str:
    return words[:1].upper() + words[1:]
