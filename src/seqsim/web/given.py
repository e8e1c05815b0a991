"""The runs, bots and rules that the web app was started with. It opens and runs no others."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from seqsim.bots.by_hand import read_definition
from seqsim.bots.entrants import parse_entrant
from seqsim.bots.limits import is_trusted
from seqsim.bots.source import FOLDER_MAIN, PROGRAM_MAIN
from seqsim.errors import InputError
from seqsim.files import PathLike
from seqsim.games.rulebook import editions_of, load_rules
from seqsim.games.spec import find_game
from seqsim.kernels.cache import digest
from seqsim.runs.folder import PLAN_FILE

RUNS = Path("runs")
GAME = "sequence"
LEVELS = {"beginner": "Easy", "blocking": "Middling", "expert": "Hard", "master": "Strongest"}
_DEEPEST = 3  # A study's runs are two folders below it.


class Given:
    """A bot that will not load, or a path that is nothing of these, is refused at once."""

    def __init__(self, paths: Iterable[PathLike], trust: bool | None) -> None:
        self.trust, self.bots, self._folders = is_trusted(trust), list[str](), list[Path]()
        self.rules: dict[str, str] = {it.name: it.name for it in editions_of(GAME)}
        for path in paths:
            self._take(os.fspath(path))
        self._folders += [RUNS] * (not self._folders)

    def _take(self, typed: str) -> None:
        path = Path(typed).expanduser()
        is_bot = any((path / main).is_file() for main in (FOLDER_MAIN, PROGRAM_MAIN))
        if path.is_dir() and not is_bot:
            self._folders.append(path)
        elif path.is_file() and path.suffix.lower() == ".toml" and path.name != PROGRAM_MAIN:
            if load_rules(path).game != GAME:
                raise InputError(f"{path} is not for Sequence, the only game that is played here.")
            self.rules[typed] = str(path)
        else:
            entrant = f".{os.sep}{typed}" if is_bot and not parse_entrant(typed).is_path else typed
            target = parse_entrant(entrant).target
            if not (os.path.lexists(os.path.expanduser(target)) or target in self.opponents()):  # noqa: PTH111
                raise InputError(f"There is no run, folder or bot at {typed}. Check the path.")
            if (game := read_definition(entrant, GAME, self.trust).game) != GAME:
                raise InputError(f"{typed} plays {find_game(game).title}. Give a bot for Sequence.")
            self.bots.append(entrant)

    def opponents(self) -> dict[str, str]:
        """What each is called, by the text that enters it."""
        levels = {name: f"{level}: {name}" for name, level in LEVELS.items()}
        others = (name for name in find_game(GAME).bundled() if name not in LEVELS)
        return {it: parse_entrant(it).name for it in self.bots} | levels | {it: it for it in others}

    def runs(self, saved: Iterable[Path] = ()) -> dict[str, Path]:
        """Those that are there now, by a key that says nothing of where."""
        found = [path for folder in self._folders for path in _runs_in(folder, _DEEPEST)]
        found += [path for path in saved if (path / PLAN_FILE).is_file()]
        return {run_key(path): path for path in found}


def run_key(path: Path) -> str:
    """What stands for a run in an address."""
    return digest(path.resolve())[:12]


def _runs_in(folder: Path, depth: int) -> Iterator[Path]:
    if os.path.isfile(folder / PLAN_FILE):  # noqa: PTH113 (Path's raises where access is denied)
        yield folder
    elif depth:
        for inner in next(os.walk(folder), (0, []))[1]:
            if not (inner.startswith(".") or (folder / inner).is_symlink()):
                yield from _runs_in(folder / inner, depth - 1)
