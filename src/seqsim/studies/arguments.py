"""Values as a Python caller gives them, made into what the commands would have been given."""

import os
from collections.abc import Iterable, Mapping, Set

from seqsim.arguments import plain, wrong_type
from seqsim.bots.entrants import entrant_texts, parse_team
from seqsim.engine.seeds import is_secret, secret_seed
from seqsim.errors import InputError
from seqsim.plans.options import parse_seed
from seqsim.progress import Progress


def entrant_list(given: object, argument: str) -> list[str]:
    """Entrants as they would be typed, from one, several, or a dictionary by label."""
    if given is None:
        return []
    if isinstance(given, Mapping):
        if not all(isinstance(label, str) for label in given):
            raise wrong_type(argument, "a dictionary whose keys are labels, as text", given)
        typed = entrant_texts(given.values())
        return [f"{label}={text}" for label, text in zip(given, typed, strict=True)]
    if isinstance(given, str | os.PathLike) or callable(given):
        return entrant_texts([given])  # type: ignore[list-item]
    if isinstance(given, bytes) or not isinstance(given, Iterable):
        raise wrong_type(argument, "a strategy's name, a path, or a list of those", given)
    typed = entrant_texts(given)
    return sorted(typed) if isinstance(given, Set) else typed  # A set's order differs by process.


def one_entrant(given: object, argument: str) -> str:
    """A single entrant as it would be typed."""
    typed = entrant_list(given, argument)
    if len(typed) != 1:
        raise wrong_type(argument, "one strategy's name or path", given)
    return typed[0]


def text_list(given: object, argument: str, wanted: str) -> list[str]:
    """What a repeatable option would hold, from one text or several."""
    if isinstance(given, str):
        return [given]
    if isinstance(given, Iterable) and not isinstance(given, Mapping | bytes):
        texts = list(given)
        if all(isinstance(text, str) for text in texts):
            return sorted(texts) if isinstance(given, Set) else texts
    raise wrong_type(argument, wanted, given)


def varied_list(given: object) -> list[str]:
    """Each `--vary`, from text or from a dictionary of values by key."""
    wanted = "keys and their values, as in 'hand=3,5' or {'hand': [3, 5]}"
    if isinstance(given, Mapping):
        by_key = plain(given, "vary")
        if not all(isinstance(values, list | str) for values in by_key.values()):
            raise wrong_type("vary", wanted, given)
        given = [
            f"{key}={values if isinstance(values, str) else ','.join(map(_as_typed, values))}"
            for key, values in by_key.items()
        ]
    if not (varied := text_list(given, "vary", wanted)):
        raise InputError(f"vary is empty. Give it {wanted}.")
    return varied


def _as_typed(value: object) -> str:
    if isinstance(value, list):
        return f"[{','.join(map(_as_typed, value))}]"
    if not isinstance(value, str | int | float | os.PathLike):
        raise wrong_type("A value in vary", "a number, text, a path or a list", value)
    return str(value).lower() if isinstance(value, bool) else str(value)


def searched_list(given: object) -> list[str]:
    """Each `--param`, from text or from a dictionary of ranges by name."""
    wanted = "names or ranges, as in 'caution=0:2' or {'caution': (0, 2)}"
    if not isinstance(given, Mapping):
        return text_list(() if given is None else given, "params", wanted)
    spans = plain(given, "params")
    if not all(span is None or isinstance(span, list) for span in spans.values()):
        raise wrong_type("params", wanted, given)
    return [f"{name}={':'.join(map(str, span or ()))}" for name, span in spans.items()]


def card_list(given: object, argument: str) -> str | list[str]:
    """Cards as one text, or as a list of names."""
    wanted = "the names of cards, as in '7H JD' or ['7H', 'JD']"
    return given if isinstance(given, str) else text_list(given, argument, wanted)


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
