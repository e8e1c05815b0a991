"""Whether what the engine dealt agrees with an exact chance."""

from fractions import Fraction

# A correct engine fails one or more of a command's checks for at most one seed in so many.
SEEDS_PER_FALSE_ALARM = 20_000


def sample_agrees(hits: int, trials: int, chance: Fraction, checks: int = 1) -> bool:
    """Whether luck explains the gap, when so many `checks` are made together."""
    # Bonferroni's bound over both tails of every chance, which holds however they are related.
    return smaller_tail(hits, trials, chance) >= 1 / (2 * checks * SEEDS_PER_FALSE_ALARM)


def smaller_tail(hits: int, trials: int, chance: Fraction) -> float:
    """The binomial chance of so few hits or of so many, whichever is less."""
    # These take trials past 2**31, which scipy's `bdtr` does not.
    from scipy.special import betainc, betaincc

    at_least = betainc(hits, trials - hits + 1, float(chance)) if hits else 1.0
    at_most = betaincc(hits + 1, trials - hits, float(chance)) if hits < trials else 1.0
    return float(min(at_least, at_most))
