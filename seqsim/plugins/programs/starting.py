"""The short working program that `strategies new` writes, in each language."""

import sys
from pathlib import Path

from seqsim.errors import InputError, suggest
from seqsim.plugins.source import PROGRAM_MAIN, Source, read_folder

_STARTERS = Path(__file__).with_name("starters")
_OTHER_NAMES = {"js": "javascript", "node": "javascript", "c++": "cpp"}


def languages() -> list[str]:
    """Those that have a starter."""
    return sorted(path.parent.name for path in _STARTERS.glob(f"*/{PROGRAM_MAIN}"))


def starter(language: str) -> Source:
    """The files of a program that plays every game."""
    name = _OTHER_NAMES.get(language.lower(), language.lower())
    if name not in languages():
        raise InputError(
            f"There is no starter in '{language}'. {suggest(language, languages())} "
            "Any other language can follow the same protocol."
        )
    files = read_folder(_STARTERS / name, PROGRAM_MAIN).files
    if sys.platform == "win32":
        files[PROGRAM_MAIN] = files[PROGRAM_MAIN].replace(b'"python3"', b'"python"')
    return Source(PROGRAM_MAIN, files)
