"""A review in words for the page on which its game is stepped through."""

from collections.abc import Sequence

from seqsim.games.sequence.chances import chance_text
from seqsim.games.sequence.drawing import move_text
from seqsim.report.viewer.commentary import Better, Comment, Commentary
from seqsim.rules.cards import card_face
from seqsim.studies.review.game import GameReview
from seqsim.studies.review.turns import ERRORS, JudgedTurn

_WORTH_SHOWING = 0.01  # A smaller loss would not show in whole percentages.


def commentary_on(review: GameReview, verdict: Sequence[str]) -> Commentary:
    """The verdict, and a comment on every turn."""
    return Commentary(verdict, [_comment(turn, review.colours[turn.side]) for turn in review.turns])


def better_move(turn: JudgedTurn) -> str:
    """The best move and what it does, in a sentence."""
    card, cell, reason = turn.best
    effect = "does the same, and leaves more to follow" if reason == turn.played.reason else reason
    return f"Better was {'' if card else 'to '}{move_text(card, cell)}, which {effect}."


def _comment(turn: JudgedTurn, colour: str) -> Comment:
    before, after = chance_text(turn.win_chance), chance_text(turn.win_chance - turn.loss)
    better = _better(turn) if turn.loss >= _WORTH_SHOWING else None
    course = f"falls from {before} to {after}" if better else f"is {after}"
    effect = f"It {turn.played.reason}" if turn.played.cell else turn.played.reason.capitalize()
    words = f"{effect}. {colour.capitalize()}'s chance {course}."
    is_error = turn.grade in ERRORS
    return Comment(turn.side, turn.win_chance, turn.loss, turn.grade, is_error, words, better)


def _better(turn: JudgedTurn) -> Better:
    card, cell, _ = turn.best
    return Better(card and card_face(card), cell, better_move(turn))
