"""Results on the terminal."""

from collections.abc import Mapping

from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from seqsim.report.formats import interval, percent, printable, short_names
from seqsim.report.render.terminal import add_row, heading, new_table
from seqsim.report.run.results_text import (
    ALL_FORFEITED,
    SHORT_NAME_WIDTH,
    first_few,
    first_move_sentence,
    standings_columns,
    standings_notes,
    usual_lengths,
)
from seqsim.stats.matrix import Cell, Matrix, score_matrix
from seqsim.stats.results import Results, cycles
from seqsim.wording import counted, listed

_GAP = 2
_MOST_MATRIX_COLUMNS = 40
_UNCLEAR = "~"


def print_results(console: Console, results: Results, withdrawn: Mapping[str, str]) -> None:
    """Prints a run's results. `withdrawn` maps each withdrawn entrant to the reason."""
    _print_standings(console, results, withdrawn)
    if len(results.entrants) > 1:
        _print_pairings(console, results)
    heading(console, "The games")
    for line in _game_facts(results):
        _say(console, line)
    if withdrawn or not results.forfeits.is_empty():
        _print_forfeits(console, results, withdrawn)


def _say(console: Console, sentence: str, style: str = "") -> None:
    console.print(Text(printable(sentence), style=style))


def _print_standings(console: Console, results: Results, withdrawn: Mapping[str, str]) -> None:
    games, deals = counted(results.games, "game"), counted(results.deals, "deal")
    heading(console, f"Standings after {games} on {deals}")
    columns = standings_columns(results, withdrawn)
    table = new_table(*(header for header, _ in columns), left=[1])
    for cells in zip(*(cells for _, cells in columns), strict=True):
        add_row(table, *cells)
    console.print(table)
    for note in standings_notes(results):
        _say(console, note, "dim")


def _print_pairings(console: Console, results: Results) -> None:
    matrix = score_matrix(results)
    meeting = "against the column" if results.sides == 2 else "with the column at the table"
    heading(console, f"Pairings: the row's score {meeting}, in %")
    if len(matrix.columns) > _MOST_MATRIX_COLUMNS:
        _say(console, "Too many to show here: see the pairing-matrix chart, or use --json.")
    else:
        for number, table in enumerate(_matrix_tables(matrix, results.even, console.width)):
            if number:
                console.print()
            console.print(table)
        if any(cell.could_be_even for cell in matrix.cells.values()):
            _say(console, f"{_UNCLEAR} marks a score that could be even.", "dim")
    if circles := [" > ".join((*cycle, cycle[0])) for cycle in cycles(results)]:
        _say(console, f"Rock, paper, scissors: {first_few(circles)}.")


def _matrix_tables(matrix: Matrix, even: float, width: int) -> list[Table]:
    """One table headed by names if that fits; else headed by numbers, in as many as it takes."""
    labels = short_names(matrix.rows, SHORT_NAME_WIDTH)
    headers = [printable(name) for name in matrix.columns]
    cell_width = len(f"{_UNCLEAR}50.0")
    needed = sum(max(cell_len(header), cell_width) + _GAP for header in headers)
    if matrix.rows != matrix.columns:
        headers = short_names(headers, SHORT_NAME_WIDTH)
    elif max(map(cell_len, labels)) + needed > width:
        headers = [str(place + 1) for place in range(len(headers))]
        labels = [f"{place:>2} {label}" for place, label in zip(headers, labels, strict=True)]
    decimals = 1 if len(headers) <= 8 else 0
    column_width = max(cell_width if decimals else len("100"), *map(cell_len, headers)) + _GAP
    room = width - max(map(cell_len, labels))
    at_once = len(headers) if needed <= room else max(room // column_width, 1)
    tables = []
    for start in range(0, len(headers), at_once):
        table = new_table("", *headers[start : start + at_once])
        for label, row in zip(labels, matrix.rows, strict=True):
            cells = [matrix.cells.get((row, column)) for column in matrix.columns[start:][:at_once]]
            add_row(table, Text(label), *(_cell_text(cell, even, decimals) for cell in cells))
        tables.append(table)
    return tables


def _cell_text(cell: Cell | None, even: float, decimals: int) -> Text:
    if cell is None:
        return Text("·", style="dim")
    number = f"{100 * cell.score:.{decimals}f}"
    if cell.could_be_even:
        return Text(_UNCLEAR + number)
    return Text(number, style="cyan" if cell.score > even else "yellow")


def _game_facts(results: Results) -> list[str]:
    if results.median_turns is None:
        return [ALL_FORFEITED]
    mean, low, high = results.mean_turns
    short, long = usual_lengths(results)
    facts = [
        first_move_sentence(results),
        f"Turns: median {results.median_turns:g}, mean {mean:.1f} ({low:.1f}–{high:.1f}); "
        f"nine games in ten take {short:,} to {long:,}.",
    ]
    if results.sides > 2:
        scores = [percent(score) for score in results.turn_order["score"]]
        facts.insert(1, f"In turn order, the sides score {listed(scores)}.")
    if results.draws:
        draws = counted(results.draws, "game")
        facts.append(f"Draws: {draws} reached the turn limit, {interval(results.draw_rate)}.")
    if not results.forfeits.is_empty():
        facts.append("Turn order and turns leave out the forfeited games.")
    return facts


def _print_forfeits(console: Console, results: Results, withdrawn: Mapping[str, str]) -> None:
    heading(console, "Forfeits")
    if not results.forfeits.is_empty():
        table = new_table("Entrant", "Cause", "Games", left=[0, 1])
        for entrant, cause, games in results.forfeits.iter_rows():
            add_row(table, entrant, cause, f"{games:,}")
        console.print(table)
    for entrant, reason in sorted(withdrawn.items()):
        _say(console, f"{entrant} was withdrawn: {reason}")
