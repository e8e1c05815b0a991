"""The sentences and tables on the tips."""

from collections.abc import Sequence
from itertools import permutations

from seqsim.report.formats import percent, points
from seqsim.report.page import Table, Tone
from seqsim.studies.tips.findings import TipEffect, TipsFindings, Verdict
from seqsim.studies.tips.plan import Player
from seqsim.studies.tips.readings import TIPS
from seqsim.wording import counted, listed

QUESTIONS: dict[Player, str] = {
    "beginner": "What each tip adds to a beginner",
    "expert": "What each tip is worth to an expert",
}
_TONES: dict[Verdict, Tone] = {"helps": "good", "hurts": "bad", "too small to tell": "plain"}


def effects_table(effects: Sequence[TipEffect]) -> Table:
    """Each reading's effect, and the verdict on it."""
    rows = [[each.trial.name, *points(each.effect), _verdict(each)] for each in effects]
    tones = {(row, 3): _TONES[each.verdict] for row, each in enumerate(effects)}
    return Table(("Reading", "Effect", "95% interval", "Verdict"), rows, (0, 3), tones)


def _verdict(each: TipEffect) -> str:
    return each.verdict + (f" ({counted(each.forfeited, 'forfeit')})" if each.forfeited else "")


def effect_definition(findings: TipsFindings) -> str:
    """What the numbers mean."""
    sides = findings.setup.sides
    others = "another" if sides == 2 else f"{sides - 1} others"
    games = counted(min(each.games for each in findings.effects), "game")
    return (
        f"Effects are percentage points of score, where equals get {percent(1 / sides)}. A "
        f"beginner's is what one side gains by a tip against {others} without it. An "
        f"expert's is what one side loses without the tip against {others} with it. Each rests "
        f"on {games}, with every deal played from every seat. The {len(findings.effects)} "
        "intervals hold all together at 95%."
    )


def tips_sentences(findings: TipsFindings) -> list[str]:
    """The tips that help, those that do harm, and those that cannot apply."""
    sentences = [_advice(findings, player) for player in QUESTIONS] + pitfalls(findings)
    measured = {each.trial.tip for each in findings.effects}
    clear = {each.trial.tip for each in findings.effects if each.effect.excludes(0)}
    if unclear := [as_clause(TIPS[tip]) for tip in sorted(measured - clear)]:
        sentences.append(f"These games cannot tell whether it pays to {listed(unclear, 'or')}.")
    return sentences + [
        f"The tip to {as_clause(TIPS[tip])} cannot apply, so was not measured: {reason}."
        for tip, reason in findings.skipped.items()
    ]


def pitfalls(findings: TipsFindings) -> list[str]:
    """The readings that hurt, then the others that are clearly worse than one of the same tip."""
    sentences = []
    for player in QUESTIONS:
        if harmful := [each for each in findings.of(player) if each.verdict == "hurts"]:
            habits = (f"to {_habit(each)}, by {_size(each)}" for each in harmful)
            sentences.append(f"It hurts {someone(player)} {', and '.join(habits)}.")
    return sentences + [
        f"{someone(worse.trial.player).capitalize()} does clearly worse to {_habit(worse)} than "
        f"to {_habit(better)}."
        for tip in TIPS
        for worse, better in permutations(findings.on(tip), 2)
        if (worse.trial.player, worse.control) == (better.trial.player, better.control)
        and worse.effect.high < better.effect.low
        and worse.verdict != "hurts"
    ]


def helpful(findings: TipsFindings, player: Player) -> list[TipEffect]:
    """The readings that clearly help a player, from the largest effect down."""
    effects = [each for each in findings.of(player) if each.verdict == "helps"]
    return sorted(effects, key=lambda each: -each.effect.value)


def someone(player: Player) -> str:
    """'a beginner' or 'an expert'."""
    return "an expert" if player == "expert" else "a beginner"


def as_clause(name: str) -> str:
    """The name of a tip or a reading, for the middle of a sentence."""
    return name[:1].lower() + name[1:]


def _habit(each: TipEffect) -> str:
    return as_clause(each.trial.name)


def _size(each: TipEffect) -> str:
    """'2.9 games in 100 (2.2–3.6)', for an effect that is clear."""
    low, value, high = sorted(abs(100 * bound) for bound in each.effect)
    return f"{value:.1f} games in 100 ({low:.1f}–{high:.1f})"


def _advice(findings: TipsFindings, player: Player) -> str:
    if not helpful(findings, player):
        return f"These games show no tip that clearly helps {someone(player)}."
    best, *others = helpful(findings, player)
    text = f"It paid {someone(player)} best to {_habit(best)}, which is worth {_size(best)}."
    if len(others) > 1 and len(others) + 1 == len(findings.of(player)):
        return f"{text} Every other tip helps too."
    return f"{text} It also helps to {listed(map(_habit, others))}." if others else text
