"""The exact answer to a question, beside what the engine's own shuffle gives."""

from contextlib import nullcontext
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from pkgutil import resolve_name
from typing import Any

import numpy as np

from seqsim.engine.seeds import seed_keys
from seqsim.progress import Progress
from seqsim.stats.intervals import Interval, wilson
from seqsim.studies.agreement import sample_agrees
from seqsim.studies.measures import with_bounds
from seqsim.studies.odds.claim import Claim
from seqsim.studies.odds.counting import TooLargeError, chances_by_cards
from seqsim.studies.odds.question import Question
from seqsim.wording import counted

_CARDS_AT_ONCE = 1_000_000
_CARDS_WORTH_A_BAR = 20_000_000
_SHORTEST_CURVE = 30


@dataclass(frozen=True)
class Answer:
    """`chances` is by the number of cards, from none to those asked about."""

    question: Question
    claim: Claim | None
    chances: list[Fraction]
    hits: int
    games: int

    @property
    def exact(self) -> Fraction:
        """The chance that was asked for."""
        return self.chances[-1]

    @property
    def why_never(self) -> str | None:
        """The cause of a chance of 0."""
        if self.exact:
            return None
        question = self.question
        for condition in question.conditions:
            if condition.least > (copies := question.copies(condition.group)):
                are_seen = not condition.group.cards.isdisjoint(question.seen)
                held = f"{counted(copies, 'such card')}{' besides those seen' * are_seen}"
                return f"{condition} cannot be met: the deck has {held}."
        every = "every condition" if len(question.conditions) > 1 else "the condition"
        return f"No draw of {counted(question.cards, 'card')} can meet {every}."

    @property
    def simulated(self) -> Interval:
        """The share of the engine's shuffles that met the conditions."""
        return wilson(self.hits / self.games, self.games)

    @property
    def agrees(self) -> bool:
        """Whether luck explains the gap between the two."""
        return sample_agrees(self.hits, self.games, self.exact)

    @property
    def holds(self) -> bool | None:
        """Whether the claim does, if there is one."""
        return self.claim.holds(self.exact) if self.claim else None

    @cached_property
    def curve(self) -> dict[int, Fraction]:
        """The chance for each number of cards, and past those asked about if that is quick."""
        question, pile = self.question, self.question.pile
        most = min(max(2 * question.cards, _SHORTEST_CURVE), pile.total())
        try:
            chances = chances_by_cards(pile, question.conditions, most)
        except TooLargeError:
            chances = self.chances
        return dict(enumerate(chances[1:], start=1))

    def summary(self) -> dict[str, Any]:
        """The object that `seqsim odds --json` prints."""
        question = self.question
        return {
            "conditions": list(map(str, question.conditions)),
            "cards": question.cards,
            "seen": list(question.seen),
            "deck": question.pile.total(),
            "exact": float(self.exact),
            "fraction": str(self.exact),
            "why_never": self.why_never,
            **with_bounds("simulated", self.simulated),
            "games": self.games,
            "seed": question.setup.seed,
            "agrees": self.agrees,
            **({"claim": self.claim.text, "holds": self.holds} if self.claim else {}),
        }


def answer(question: Question, claim: Claim | None, games: int, progress: Progress) -> Answer:
    """Counts first, so that a question which is too large is refused before any shuffle."""
    chances = chances_by_cards(question.pile, question.conditions, question.cards)
    is_long = games * question.cards > _CARDS_WORTH_A_BAR
    bar = progress.counting(games, "Shuffling") if is_long else nullcontext()
    with progress.explaining_compiles(), bar:
        return Answer(question, claim, chances, _count_hits(question, games, progress), games)


def _count_hits(question: Question, games: int, progress: Progress) -> int:
    """In how many of the engine's first shuffles the cards meet every condition."""
    from seqsim.games.stepper import new_stepper  # It needs the compiler.

    setup, names, copies = question.setup, list(question.deck.copies), question.pile
    draw_from = resolve_name(question.deck.shuffler_at)
    stepper = new_stepper(setup.rules, setup.players, setup.sides, setup.seed)
    pile = np.repeat(np.arange(len(names), dtype=np.int64), [copies[name] for name in names])
    members = [np.isin(names, list(each.group.cards)) for each in question.conditions]
    hits, at_once = 0, _CARDS_AT_ONCE // question.cards
    for first in range(0, games, at_once):
        deals = range(first, min(first + at_once, games))
        drawn = np.empty((len(deals), question.cards), np.int32)
        draw_from(stepper.table, pile, seed_keys(setup.seed)[0], first, drawn)
        for condition, is_member in zip(question.conditions, members, strict=True):
            held = is_member[drawn].sum(axis=1)
            most = question.cards if condition.most is None else condition.most
            drawn = drawn[(condition.least <= held) & (held <= most)]
        hits += len(drawn)
        progress.add(len(deals))
        progress.show()
    return hits
