"""A review in words for the page on which its game is stepped through."""

from collections.abc import Sequence

from seqsim.games.sequence.drawing import move_text
from seqsim.report.formats import percent
from seqsim.report.viewer.commentary import Better, Comment, Commentary
from seqsim.rules.cards import card_face
from seqsim.studies.review.game import GameReview
from seqsim.studies.review.turns import ERRORS, JudgedTurn

_WORTH_SHOWING = 0.01  # A smaller loss would not show in whole percentages.


def commentary_on(review: GameReview, verdict: Sequence[str]) -> Commentary:
    """The verdict, and a comment on every turn."""
    return Commentary(verdict, [_comment(turn, review.colours[turn.side]) for turn in review.turns])


def why_better(turn: JudgedTurn) -> str:
    """What the best move does, in words that follow "which"."""
    is_alike = turn.best.reason == turn.played.reason
    return "does the same, and leaves more to follow" if is_alike else turn.best.reason


def _comment(turn: JudgedTurn, colour: str) -> Comment:
    before, after = percent(turn.win_chance, 0), percent(turn.win_chance - turn.loss, 0)
    better = _better(turn) if turn.loss >= _WORTH_SHOWING else None
    course = f"falls from {before} to {after}" if better else f"is {after}"
    effect = f"It {turn.played.reason}" if turn.played.cell else turn.played.reason.capitalize()
    words = f"{effect}. {colour.capitalize()}'s chance {course}."
    is_error = turn.grade in ERRORS
    return Comment(turn.side, turn.win_chance, turn.loss, turn.grade, is_error, words, better)


def _better(turn: JudgedTurn) -> Better:
    card, cell, _ = turn.best
    words = f"Better was {move_text(card, cell)}, which {why_better(turn)}."
    return Better(card and card_face(card), cell, words)
