"""A review in words, for one game and for many."""

from collections.abc import Mapping, Sequence
from pkgutil import resolve_name

from seqsim.games.sequence.chances import chance_text
from seqsim.report.formats import short_names
from seqsim.report.page import Block, Chart, Definitions, Note, Page, Paragraph, Section, TextTable
from seqsim.studies.review.game import GameReview
from seqsim.studies.review.mistakes import KINDS, STAGES, Findings
from seqsim.studies.review.story import NAME_WIDTH, Story, better_move, deed
from seqsim.wording import counted

_MARGIN = 8  # The labels on the left, and the end of the last turn's number.
_FEWEST_COLUMNS = 12
_MOST_COLUMNS_A_TURN = 3
_BARS = " ▁▂▃▄▅▆▇█"
_STEPS = len(_BARS) - 1
_ROW_LABELS = ("0%", "25%", "50%", "75%")  # Each at its row's foot, from the lowest up.
_COLUMNS_A_MARK = 6


def sketch(chances: Sequence[float], width: int) -> list[str]:
    """Bars from 0 to 100%, for the chance after each turn."""
    count, room = len(chances), max(width - _MARGIN, _FEWEST_COLUMNS)
    columns = min(room // count, _MOST_COLUMNS_A_TURN) * count or room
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


def game_page(review: GameReview, story: Story, width: int) -> Page:
    """The terminal draws the loser's chance in `width` columns."""
    verdict, chances = story.verdict(), [it[story.loser] for it in review.course[1:]]
    title = f"Chance of winning for {story.names[story.loser]}, seeing every hand"
    chart = Chart(
        "chances",
        lambda: resolve_name("seqsim.studies.review.chart:course_chart")(
            review, verdict[0], story.names
        ),
        "Each side's chance of winning, turn by turn.",
        sketch=[title, *sketch(chances, width)] if chances else [],
    )
    rows = [
        (f"Turn {it.turn}" if it.turn else "Deal", f"{it.label}: {it.what}", it.why)
        for it in story.moments()
    ]
    moments = [Definitions(("When", "What", "Why"), rows, left=(0, 1, 2))] if rows else []
    sections = [
        Section("", [chart]),
        Section("What mattered, worst first", moments),
        Section("What the cards and the play did to the chances", [_accounts(review, story.names)]),
    ]
    subtitle = f"Game {review.game}, of {counted(len(review.turns), 'turn')}."
    return Page("Review", [" ".join(verdict)], sections, subtitle, lead_title="")


def _accounts(review: GameReview, names: Sequence[str]) -> TextTable:
    rows = [
        (
            name,
            f"{it.start:.0%}",
            f"{it.cards:+z.0%}",
            f"{it.play:+z.0%}",
            f"{end:.0%}",
            str(it.errors),
        )
        for name, it, end in zip(names, review.sides, review.course[-1], strict=True)
    ]
    return TextTable(("Side", "At first", "Cards", "Play", "Result", "Errors"), rows)


def mistakes_page(found: Findings, top: int, shown: Mapping[str, str]) -> Page:
    """The worst moves and the surest wins that were lost, `top` of each."""
    if not found.records:
        return Page("Mistakes", ["None of these games was played."], [], lead_title="")
    names = dict(
        zip(
            found.records, short_names([shown[it] for it in found.records], NAME_WIDTH), strict=True
        )
    )
    sections = [
        Section("The worst moves", _worst_moves(found, names)),
        Section(
            f"Games lost from a chance of {100 * found.winning:g}% or more",
            _lost_games(found, names, top),
        ),
        Section("Points given up a move", [_accuracy(found, names)]),
        Section("Points given up a game, by kind of move and by stage", _diagnosis(found, names)),
    ]
    lead = [f"{names[name]} {record.diagnosis()}" for name, record in found.records.items()]
    return Page("Mistakes", lead, sections, lead_title="")


def diagnosis_table(found: Findings, entrant: str) -> TextTable:
    """One entrant's losses by kind of move and by stage."""
    rows = [
        (
            row["part"].capitalize(),
            f"{100 * row['loss']:.1f}",
            f"{100 * row['low']:.1f}–{100 * row['high']:.1f}",
            f"{row['share']:.0%}",
            f"{row['moves']:,}",
        )
        for row in found.diagnosis_rows()
        if row["entrant"] == entrant
    ]
    return TextTable(("Where", "Points", "95% interval", "Share", "Moves"), rows)


def _diagnosis(found: Findings, names: Mapping[str, str]) -> list[Block]:
    note = Note(
        "A point is one game in a hundred. The opening and the endgame are five rounds each."
    )
    if len(names) == 1:
        return [diagnosis_table(found, min(names)), note]
    losses = {(row["entrant"], row["part"]): row["loss"] for row in found.diagnosis_rows()}
    tables = [
        TextTable(
            ("Entrant", *map(str.capitalize, parts)),
            [(names[it], *(f"{100 * losses[it, part]:.1f}" for part in parts)) for it in names],
        )
        for parts in ([it for it in KINDS if (min(names), it) in losses], list(STAGES))
    ]
    return [*tables, note]


def _worst_moves(found: Findings, names: Mapping[str, str]) -> list[Block]:
    rows = [
        (
            f"Game {it.game}",
            f"On turn {it.turn.turn + 1}, {names[it.entrant]} {deed(it.turn.played)}",
            better_move(it.turn),
        )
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
