"""The sentences and tables on the tips."""

from collections.abc import Sequence
from itertools import permutations

from seqsim.report.formats import in_points, percent, points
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
    rows = [
        [str(each.trial.tip), each.trial.name, *points(each.effect), _verdict(each)]
        for each in effects
    ]
    tones = {(row, 4): _TONES[each.verdict] for row, each in enumerate(effects)}
    return Table(("Tip", "Reading", "Effect", "95% interval", "Verdict"), rows, (0, 1, 4), tones)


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
    sentences = [_best(findings, player) for player in QUESTIONS] + pitfalls(findings)
    measured = {each.trial.tip for each in findings.effects}
    clear = {each.trial.tip for each in findings.effects if each.effect.excludes(0)}
    if unclear := sorted(measured - clear):
        tips = f"tip{'s' if len(unclear) > 1 else ''} {listed(unclear)}"
        sentences.append(f"In every comparison, any effect of {tips} is too small to tell.")
    return sentences + [
        f"Tip {tip} ({TIPS[tip]}) cannot apply, so was not measured: {reason}."
        for tip, reason in findings.skipped.items()
    ]


def pitfalls(findings: TipsFindings) -> list[str]:
    """The readings that hurt, then those that are clearly worse than another of the same tip."""
    harmful = [
        f"Tip {each.trial.tip} hurts {_someone(each.trial.player)} when read as {_told(each)}."
        for each in findings.effects
        if each.verdict == "hurts"
    ]
    return harmful + [
        f"The reading of tip {worse.trial.tip} matters to {_someone(worse.trial.player)}. It does "
        f"worse with {_told(worse)} than with {_told(better)}."
        for tip in TIPS
        for worse, better in permutations(findings.on(tip), 2)
        if (worse.trial.player, worse.control) == (better.trial.player, better.control)
        and worse.effect.high < better.effect.low
    ]


def _someone(player: Player) -> str:
    return "an expert" if player == "expert" else "a beginner"


def _told(each: TipEffect) -> str:
    return f"“{each.trial.name}”: {in_points(each.effect)}"


def _best(findings: TipsFindings, player: Player) -> str:
    helpful = [each for each in findings.of(player) if each.verdict == "helps"]
    if not helpful:
        return f"These games show no tip that clearly helps {_someone(player)}."
    best = max(helpful, key=lambda each: each.effect.value)
    tips = sorted({each.trial.tip for each in helpful})
    subject = f"Tips {listed(tips)} help" if len(tips) > 1 else f"Tip {tips[0]} helps"
    is_mixed = any(each.trial.tip in tips and each not in helpful for each in findings.of(player))
    proviso = ", though not clearly in every reading" if is_mixed else ""
    return f"{subject} {_someone(player)}{proviso}. The largest effect measured is {_told(best)}."
