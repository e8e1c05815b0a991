"""Settles the seed of a command in which bots play."""

from collections.abc import Iterable

from seqsim.engine.seeds import is_secret, secret_seed
from seqsim.plugins.teams import parse_team
from seqsim.progress import Progress
from seqsim.runs.options import parse_seed


def settle_seed(
    typed: int | str | None, entrants: Iterable[str], trust: bool, quiet: bool = False
) -> int:
    """The seed as it was given. Without one it is 0, unless there is a bot to keep it from."""
    members = (member for entrant in entrants for member in parse_team(entrant).members)
    is_guarded = not trust and any(member.is_path for member in members)
    is_random = str(typed).strip().lower() == "random"
    if is_guarded and (typed is None or is_random):
        seed = secret_seed()
    else:
        seed = 0 if typed is None else parse_seed(typed)
    if is_random:
        Progress(quiet).say(f"The seed is {seed}.")
    elif is_guarded and not is_secret(seed):
        Progress(quiet).say(
            f"Seed {seed} is easy to guess, so a bot could work out the cards. "
            "For secret deals, give no --seed."
        )
    return seed
