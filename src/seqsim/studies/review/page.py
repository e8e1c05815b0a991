"""A review in words, for one game and for many."""

from collections.abc import Mapping, Sequence
from pkgutil import resolve_name

from seqsim.games.sequence.chances import caution, chance_text
from seqsim.games.sequence.view import move_text
from seqsim.report.formats import short_names, signed
from seqsim.report.page import Block, Chart, Definitions, Note, Page, Paragraph, Section, TextTable
from seqsim.report.viewer import Better, Comment, Commentary
from seqsim.rules.cards import card_face
from seqsim.studies.review.game import ERRORS, GameReview, JudgedTurn
from seqsim.studies.review.mistakes import Findings
from seqsim.wording import counted

_MARGIN = 8  # The labels on the left, and the end of the last turn's number.
_FEWEST_COLUMNS = 12
_MOST_COLUMNS_A_TURN = 3
_BARS = " ▁▂▃▄▅▆▇█"
_STEPS = len(_BARS) - 1
_ROW_LABELS = ("0%", "25%", "50%", "75%")  # Each at its row's foot, from the lowest up.
_COLUMNS_A_MARK = 6

_WORTH_SHOWING = 0.01  # A smaller loss would not show in whole percentages.

_MOST_MOVES = 4
_NAME_WIDTH = 20
_WORTH_A_WORD = 0.02  # Where nobody erred, a move that cost this much is shown.
_MOSTLY = 2  # So many times the other cause.


def sketch(review: GameReview, side: int, width: int) -> list[str]:
    """Bars from 0 to 100% over the turns, or nothing if the side had no turn."""
    count, room = len(review.turns), max(width - _MARGIN, _FEWEST_COLUMNS)
    own = {turn.turn: turn.win_chance for turn in review.turns if turn.side == side}
    if not own:
        return []
    columns = min(room // count, _MOST_COLUMNS_A_TURN) * count or room
    chance, chances = next(iter(own.values())), []
    for turn in range(count):
        chances.append(chance := own.get(turn, chance))
    # A column of several turns shows the last, so that the end of the game is always drawn.
    shown = (chances[((at + 1) * count - 1) // columns] for at in range(columns))
    heights = [round(chance * len(_ROW_LABELS) * _STEPS) for chance in shown]
    rows = [
        f"{label:>4} "
        + "".join(_BARS[min(max(height - row * _STEPS, 0), _STEPS)] for height in heights)
        for row, label in enumerate(_ROW_LABELS)
    ]
    return [*reversed(rows), f"Turn {_scale(count, columns)}"]


def _scale(turns: int, columns: int) -> str:
    every, line = 10 * -(-turns * _COLUMNS_A_MARK // (10 * columns)), "1"
    for turn in range(every, turns + 1, every):
        line = f"{line:<{(turn - 1) * columns // turns}}{turn}"
    return line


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


def game_page(review: GameReview, side: int | None, width: int) -> Page:
    """The terminal draws the chance of one `side`, or else the winner's, in `width` columns."""
    entrants = short_names(review.entrants, _NAME_WIDTH)
    names = list(map("{} ({})".format, entrants, review.colours))
    side = (review.winner or 0) if side is None else side
    verdict, bars = _verdict(review, names), sketch(review, side, width)
    chart = Chart(
        "chances",
        lambda: resolve_name("seqsim.studies.review.chart:course_chart")(review, verdict[0], names),
        "Each side's chance of winning, turn by turn.",
        sketch=[f"Chance of winning for {names[side]}", *bars] if bars else [],
    )
    sections = [
        Section("", [chart]),
        Section("The moves that mattered", _costly_moves(review)),
        Section("The cards and the play, in points of chance", [_accounts(review, names)]),
    ]
    lead = [" ".join(verdict), *_cautions(review.untrained_for)]
    subtitle = f"Game {review.game}, of {counted(len(review.turns), 'turn')}."
    return Page("Review", lead, sections, subtitle, lead_title="")


def _player(review: GameReview, seat: int) -> str:
    """'greedy (blue)', or 'greedy (blue 2)' in a team."""
    number, side = divmod(seat, len(review.entrants))
    place = f" {number + 1}" if len(review.players) > len(review.entrants) else ""
    return f"{short_names(review.players, _NAME_WIDTH)[seat]} ({review.colours[side]}{place})"


def _verdict(review: GameReview, names: Sequence[str]) -> list[str]:
    if review.forfeited_by is not None:
        player = _player(review, review.forfeited_by)
        return [f"Nobody won on the board: {player} forfeited on turn {len(review.turns) + 1}."]
    if review.winner is None:
        return ["Nobody won: the game was drawn at the limit on turns."]
    cards, play = review.edges(review.winner)
    if max(cards, play) <= 0:
        how = "with neither the better cards nor the better play"
    elif cards > _MOSTLY * play:
        how = "mostly by the cards"
    elif play > _MOSTLY * cards:
        how = "mostly by the play"
    else:
        how = "by both the cards and the play"
    rival = "the loser" if len(names) == 2 else "the average loser"
    worth = f"worth {signed(100 * cards)} points to the winner, and the play {signed(100 * play)}"
    return [f"{names[review.winner]} won {how}.", f"Compared with {rival}, the cards were {worth}."]


def _costly_moves(review: GameReview) -> list[Block]:
    by_loss = sorted(review.turns, key=lambda turn: -turn.loss)
    errors = [turn for turn in by_loss if turn.grade in ERRORS]
    # Each seat's worst comes first, so that one bad player does not hide the others' errors.
    worst = {turn.seat: turn for turn in reversed(errors)}
    errors.sort(key=lambda turn: turn is not worst[turn.seat])
    shown = errors[:_MOST_MOVES] or [turn for turn in by_loss[:2] if turn.loss >= _WORTH_A_WORD]
    if not shown:
        return [Paragraph(f"No move cost as much as {100 * _WORTH_A_WORD:.0f} points.")]
    rows = [
        (f"Turn {turn.turn + 1}", *_told(turn, _player(review, turn.seat)))
        for turn in sorted(shown)
    ]
    blocks: list[Block] = [Definitions(("When", "Played", "Why"), rows, left=(0, 1, 2))]
    if len(errors) > len(shown):
        blocks.append(Note(f"These are {len(shown)} of the game's {len(errors):,} errors."))
    return blocks


def _told(turn: JudgedTurn, name: str) -> tuple[str, str]:
    played = move_text(turn.played.card, turn.played.cell)
    deed = f"played {played}" if turn.played.card else played.replace("claim", "claimed")
    grade = (
        f", {'an' if turn.grade[0] == 'i' else 'a'} {turn.grade}" if turn.grade in ERRORS else ""
    )
    fall = f"{chance_text(turn.win_chance)} to {chance_text(turn.win_chance - turn.loss)}"
    return (
        f"{name} {deed}{grade}: {fall}",
        f"It {turn.played.reason}. {better_move(turn)}",
    )


def _accounts(review: GameReview, names: Sequence[str]) -> TextTable:
    rows = [
        (
            name,
            *(signed(100 * part) for part in (it.hand_luck, it.draw_luck, -it.loss)),
            str(it.errors),
        )
        for name, it in zip(names, review.sides, strict=True)
    ]
    return TextTable(("Side", "Opening hand", "Draws", "Play", "Errors"), rows)


def _cautions(novelty: str) -> list[str]:
    return [caution(novelty)] if novelty else []


def mistakes_page(found: Findings, top: int) -> Page:
    """The worst moves and the surest wins that were lost, `top` of each."""
    if not found.records:
        return Page("Mistakes", ["None of these games was played."], [], lead_title="")
    names = dict(zip(found.records, short_names(list(found.records), _NAME_WIDTH), strict=True))
    sections = [
        Section("The worst moves", _worst_moves(found, names)),
        Section(
            f"Games lost from a chance of {100 * found.winning:g}% or more",
            _lost_games(found, names, top),
        ),
        Section("Points given up a move", [_accuracy(found, names)]),
    ]
    return Page("Mistakes", _cautions(found.untrained_for), sections, lead_title="")


def _worst_moves(found: Findings, names: Mapping[str, str]) -> list[Block]:
    rows = [
        (f"Game {it.game}", *_told(it.turn, f"On turn {it.turn.turn + 1}, {names[it.entrant]}"))
        for it in found.worst_moves
    ]
    if not rows:
        return [Paragraph("Every move was as good as the best.")]
    return [Definitions(("Game", "Played", "Why"), rows, left=(0, 1, 2))]


def _lost_games(found: Findings, names: Mapping[str, str], top: int) -> list[Block]:
    rows = [
        (
            str(it.game),
            names[it.entrant],
            str(it.turn + 1),
            chance_text(it.win_chance),
            f"{100 * it.loss:.0f}",
        )
        for it in found.lost_games[:top]
    ]
    if not rows:
        return [Paragraph("There were none.")]
    count = len(found.lost_games)
    part = f"These are {top:,} of {count:,}; --top shows more. " if count > top else ""
    return [
        TextTable(("Game", "Entrant", "Turn", "Chance", "Points given up since"), rows, left=(1,)),
        Note(f"{part}Where few points were given up, the game was lost to the cards."),
    ]


def _accuracy(found: Findings, names: Mapping[str, str]) -> TextTable:
    rows = [
        (
            names[row["entrant"]],
            f"{row['games']:,}",
            f"{100 * row['loss']:.2f}",
            f"{100 * row['low']:.2f}–{100 * row['high']:.2f}",
            *(f"{row[key]:,}" for key in ("blunders", "lost_games")),
        )
        for row in found.entrant_rows()
    ]
    return TextTable(("Entrant", "Games", "Points", "95% interval", "Blunders", "Leads lost"), rows)
