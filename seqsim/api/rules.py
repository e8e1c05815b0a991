"""Lists the editions, and reads rules."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from seqsim.files import PathLike
from seqsim.games.editions import DEFAULT_EDITION
from seqsim.games.editions import editions as editions
from seqsim.games.rulebook import describe, load_rules
from seqsim.games.rulebook import parse_settings as parse_settings
from seqsim.games.spec import find_game
from seqsim.rules.model import Rules
from seqsim.rules.toml_file import to_toml


class Editions(NamedTuple):
    """The rules of every edition, game by game."""

    rules: list[Rules]

    def summary(self) -> dict[str, Any]:
        """The object that `seqsim rules --json` prints."""
        keys = {"name", "game", "about", "player_counts"}
        listing = [it.model_dump(include=keys) | {"notices": it.notices()} for it in self.rules]
        return {"editions": listing}


class CheckedRules(NamedTuple):
    """Rules, as a file to start from and in words."""

    rules: Rules
    toml: str
    description: str

    def summary(self) -> dict[str, Any]:
        """The object that `seqsim rules NAME --json` prints."""
        return self.rules.model_dump(mode="json")


def list_editions() -> Editions:
    """Every edition of every game."""
    everything = map(load_rules, editions())
    return Editions(sorted(everything, key=lambda rules: find_game(rules.game).bundled_folder))


def check_rules(
    source: PathLike | None, board: PathLike | None, settings: Mapping[str, object] | None
) -> CheckedRules:
    """An edition or a rules file, with another board and other values if given."""
    rules = load_rules(source or DEFAULT_EDITION, board, settings)
    return CheckedRules(rules, to_toml(rules), describe(rules))
