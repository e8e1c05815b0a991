"""A run's results in brief, for the terminal. It needs no rows and no matplotlib."""

from collections.abc import Mapping, Sequence

from seqsim.report.formats import COULD_BE_EVEN, crosstable_cell, interval, meeting, percent
from seqsim.report.page import Block, Bullets, Crosstable, Note, Page, Paragraph, Section, Tone
from seqsim.report.run import results_text
from seqsim.stats.matrix import Matrix, score_matrix
from seqsim.stats.results import Results, cycles
from seqsim.wording import counted, listed

_MOST_COLUMNS = 40


def run_screen(
    results: Results, withdrawn: Mapping[str, str], subtitle: str, cautions: Sequence[str] = ()
) -> Page:
    """The whole screen. `withdrawn` maps each withdrawn entrant to the reason."""
    played, facts = results_text.games_on_deals(results), [Bullets(_game_facts(results))]
    if len(results.entrants) == 1:
        sections = [Section(f"{results.entrants[0]} against itself: {played}", facts)]
    else:
        pairings = f"Pairings: the row's score {meeting(results.sides)}, in %"
        sections = [
            Section(f"Standings after {played}", results_text.standings_blocks(results, withdrawn)),
            Section(pairings, _pairings(results)),
            Section("The games", facts),
        ]
    sections.append(Section("Time a move", results_text.time_blocks(results)))
    sections.append(Section("Forfeits", results_text.forfeits_blocks(results, withdrawn)))
    sections.append(Section("Reused games", list(map(Paragraph, cautions))))
    return Page("Results", [], sections, subtitle)


def _pairings(results: Results) -> list[Block]:
    matrix = score_matrix(results)
    blocks: list[Block] = []
    if len(matrix.columns) > _MOST_COLUMNS:
        blocks += [Paragraph("Too many to show here: see the pairing-matrix chart, or use --json.")]
    else:
        blocks.append(_crosstable(matrix, results.even))
        if any(cell.could_be_even for cell in matrix.cells.values()):
            blocks.append(Note(COULD_BE_EVEN))
    if chains := [" > ".join((*cycle, cycle[0])) for cycle in cycles(results)]:
        blocks.append(Paragraph(f"Rock, paper, scissors: {results_text.first_few(chains)}."))
    return blocks


def _crosstable(matrix: Matrix, even: float) -> Crosstable:
    rows = [[entrant] for entrant in matrix.rows]
    tones: dict[tuple[int, int], Tone] = {}
    for row, entrant in enumerate(matrix.rows):
        for column, opponent in enumerate(matrix.columns, start=1):
            cell = matrix.cells.get((entrant, opponent))
            rows[row].append(crosstable_cell(*cell, len(matrix.columns)) if cell else "·")
            if cell is None:
                tones[row, column] = "faint"
            elif not cell.could_be_even:
                tones[row, column] = "good" if cell.score > even else "bad"
    return Crosstable(["", *matrix.columns], rows, tones=tones)


def _game_facts(results: Results) -> list[str]:
    if results.median_turns is None:
        return [results_text.first_move_sentence(results)]
    mean, low, high = results.mean_turns
    short, long = results_text.usual_lengths(results)
    facts = [
        results_text.first_move_sentence(results),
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
