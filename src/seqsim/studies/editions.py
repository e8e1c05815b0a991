"""Lists the editions, and reads rules."""

from collections.abc import Sequence
from typing import Any

from seqsim.files import PathLike
from seqsim.games.rulebook import DEFAULT_EDITION, editions, load_rules, parse_settings
from seqsim.games.spec import find_game
from seqsim.rules.model import Rules


def list_editions() -> list[Rules]:
    """Every edition of every game, game by game."""
    everything = map(load_rules, editions())
    return sorted(everything, key=lambda rules: find_game(rules.game).bundled_folder)


def edition_summary(rules: Rules) -> dict[str, Any]:
    """An edition's part of `seqsim rules --json`."""
    keys = {"name", "game", "about", "player_counts"}
    return rules.model_dump(include=keys) | {"notices": rules.notices()}


def check_rules(source: PathLike | None, board: PathLike | None, settings: Sequence[str]) -> Rules:
    """An edition or a rules file, with another board and each KEY=VALUE if given."""
    return load_rules(source or DEFAULT_EDITION, board, parse_settings(settings))
