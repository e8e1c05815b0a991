"""Small pieces of English that messages and reports share."""

from collections.abc import Iterable


def listed(items: Iterable[object], joiner: str = "and") -> str:
    """'a', 'a and b', 'a, b and c'."""
    words = [str(item) for item in items]
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}"


def counted(number: int, noun: str, plural: str = "") -> str:
    """'1 game', '2,000 games'."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
