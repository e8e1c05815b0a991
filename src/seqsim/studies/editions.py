"""Lists the editions, and reads rules."""

from collections.abc import Sequence
from typing import Any

from seqsim.files import PathLike
from seqsim.games.rulebook import DEFAULT_EDITION, editions, load_rules, parse_settings
from seqsim.games.spec import find_game
from seqsim.report.page import Note, Page, Section, TextTable
from seqsim.rules.model import Rules
from seqsim.studies.result import Result


class Editions(Result):
    """Every edition of every game, game by game."""

    def __init__(self) -> None:
        everything = map(load_rules, editions())
        self._all = sorted(everything, key=lambda rules: find_game(rules.game).bundled_folder)

    def summary(self) -> dict[str, Any]:
        """The object that `seqsim rules --json` prints."""
        keys = {"name", "game", "about", "player_counts"}
        return {
            "editions": [
                it.model_dump(include=keys) | {"notices": it.notices()} for it in self._all
            ]
        }

    def _page(self) -> Page:
        notices = dict.fromkeys(notice for rules in self._all for notice in rules.notices())
        stars = {notice: "*" * number for number, notice in enumerate(notices, 1)}
        rows = [
            (
                " ".join([it.name, *map(stars.__getitem__, it.notices())]),
                " ".join(map(str, it.player_counts)),
                it.about,
            )
            for it in self._all
        ]
        table = TextTable(("Name", "Players", "About"), rows, left=(0, 1, 2))
        notes = [Note(f"{mark} {notice}") for notice, mark in stars.items()]
        return Page("Editions", [], [Section("", [table, *notes])])

    def _footer(self) -> str:
        return "Play one with --rules NAME, or start your own: seqsim rules classic > mine.toml"


def check_rules(source: PathLike | None, board: PathLike | None, settings: Sequence[str]) -> Rules:
    """An edition or a rules file, with another board and each KEY=VALUE if given."""
    return load_rules(source or DEFAULT_EDITION, board, parse_settings(settings))
