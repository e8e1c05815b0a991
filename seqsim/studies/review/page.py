"""A review in words, for one game and for many."""

from collections.abc import Sequence
from pkgutil import resolve_name

from seqsim.games.sequence.chances import caution
from seqsim.games.sequence.drawing import move_text
from seqsim.report.formats import percent, short_names, signed
from seqsim.report.page import Block, Chart, Definitions, Note, Page, Paragraph, Section, Table
from seqsim.studies.review.commentary import why_better
from seqsim.studies.review.game import GameReview
from seqsim.studies.review.mistakes import Findings
from seqsim.studies.review.sketch import sketch
from seqsim.studies.review.turns import ERRORS, JudgedTurn
from seqsim.wording import counted

_MOST_MOVES = 4
_NAME_WIDTH = 20
_WORTH_A_WORD = 0.02  # Where nobody erred, a move that cost this much is shown.
_MOSTLY = 2  # So many times the other cause.


def game_page(review: GameReview, side: int | None = None) -> Page:
    """The terminal draws the chance of one `side`: by default, the winner."""
    names = [
        f"{name} ({colour})"
        for name, colour in zip(
            short_names(review.entrants, _NAME_WIDTH), review.colours, strict=False
        )
    ]
    side = (review.winner or 0) if side is None else side
    verdict = _verdict(review, names)
    chart = Chart(
        "chances",
        lambda: resolve_name("seqsim.studies.review.chart:course_chart")(review, verdict[0], names),
        "Each side's chance of winning, turn by turn.",
        sketch=[f"Chance of winning for {names[side]}", *sketch(review, side)],
    )
    sections = [
        Section("", [chart]),
        Section("The moves that mattered", _costly_moves(review, names)),
        Section("The cards and the play, in points of chance", [_accounts(review, names)]),
    ]
    lead = [" ".join(verdict), *_cautions(review.untrained_for)]
    subtitle = f"Game {review.game}, of {counted(len(review.turns), 'turn')}."
    return Page("Review", lead, sections, subtitle, lead_title="")


def _verdict(review: GameReview, names: Sequence[str]) -> list[str]:
    if review.winner is None:
        return ["Nobody won on the board."]
    cards, play = review.edges(review.winner)
    if max(cards, play) <= 0:
        how = "with neither the better cards nor the better play"
    elif cards > _MOSTLY * play:
        how = "mostly by the cards"
    elif play > _MOSTLY * cards:
        how = "mostly by the play"
    else:
        how = "by both the cards and the play"
    worth = f"worth {signed(100 * cards)} points to the winner, and the play {signed(100 * play)}"
    return [f"{names[review.winner]} won {how}.", f"The cards were {worth}."]


def _costly_moves(review: GameReview, names: Sequence[str]) -> list[Block]:
    by_loss = sorted(review.turns, key=lambda turn: -turn.loss)
    errors = [turn for turn in by_loss if turn.grade in ERRORS]
    shown = (errors or [turn for turn in by_loss[:2] if turn.loss >= _WORTH_A_WORD])[:_MOST_MOVES]
    if not shown:
        return [Paragraph(f"No move cost as much as {100 * _WORTH_A_WORD:.0f} points.")]
    rows = [(f"Turn {turn.turn + 1}", *_told(turn, names[turn.side])) for turn in sorted(shown)]
    return [Definitions(("When", "Played", "Why"), rows, left=(0, 1, 2))]


def _told(turn: JudgedTurn, name: str) -> tuple[str, str]:
    played, best = (move_text(play.card, play.cell) for play in (turn.played, turn.best))
    grade = (
        f", {'an' if turn.grade[0] == 'i' else 'a'} {turn.grade}" if turn.grade in ERRORS else ""
    )
    fall = f"{percent(turn.win_chance, 0)} to {percent(turn.win_chance - turn.loss, 0)}"
    return (
        f"{name} played {played}{grade}: {fall}",
        f"It {turn.played.reason}. Better was {best}, which {why_better(turn)}.",
    )


def _accounts(review: GameReview, names: Sequence[str]) -> Table:
    rows = [
        (
            name,
            *(signed(100 * part) for part in (it.hand_luck, it.draw_luck, -it.loss)),
            str(it.errors),
        )
        for name, it in zip(names, review.sides, strict=True)
    ]
    return Table(("Side", "Opening hand", "Draws", "Play", "Errors"), rows)


def _cautions(novelty: str) -> list[str]:
    return [caution(novelty)] if novelty else []


def mistakes_page(found: Findings, top: int) -> Page:
    """The worst moves and the surest wins that were lost, `top` of each."""
    rows, winning = found.entrant_rows(), percent(found.winning, 0)
    names = dict(zip(found.records, short_names(list(found.records), _NAME_WIDTH), strict=True))
    worst = [
        (
            f"Game {move.game}",
            *_told(move.turn, f"On turn {move.turn.turn + 1}, {names[move.entrant]}"),
        )
        for move in found.worst_moves
    ]
    lost = [
        (
            str(it.game),
            names[it.entrant],
            str(it.turn + 1),
            percent(it.win_chance, 0),
            f"{100 * it.loss:.0f}",
        )
        for it in found.lost_games[:top]
    ]
    accuracy = [
        (
            names[row["entrant"]],
            f"{row['games']:,}",
            f"{100 * row['loss']:.2f}",
            f"{100 * row['low']:.2f}–{100 * row['high']:.2f}",
            *(f"{row[key]:,}" for key in ("blunders", "lost_games")),
        )
        for row in rows
    ]
    sections = [
        Section(
            "The worst moves",
            [Definitions(("Game", "Played", "Why"), worst, left=(0, 1, 2))] * bool(worst),
        ),
        Section(
            f"Games lost from a chance of {winning} or more",
            [
                Table(
                    ("Game", "Entrant", "Turn", "Chance", "Points given up since"), lost, left=(1,)
                ),
                Note("Where few points were given up, the game was lost to the cards."),
            ]
            * bool(lost),
        ),
        Section(
            "Points given up a move",
            [
                Table(
                    (
                        "Entrant",
                        "Games",
                        "Points",
                        "95% interval",
                        "Blunders",
                        f"Lost from {winning}",
                    ),
                    accuracy,
                )
            ]
            * bool(rows),
        ),
    ]
    lead = _cautions(found.untrained_for) if rows else ["None of these games was played."]
    return Page("Mistakes", lead, sections, lead_title="")
