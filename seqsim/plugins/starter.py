"""Writes a first plug-in for someone to change."""

import keyword
import re
from pathlib import Path

from seqsim.errors import InputError
from seqsim.games.spec import find_game


def write_starter(name: str, game: str) -> Path:
    """Writes NAME.py, unless there is one, and gives its path."""
    path = Path(name if name.lower().endswith(".py") else f"{name}.py")
    if not re.fullmatch(r"\w[\w .-]*", path.stem) or path.suffix.lower() != ".py":
        raise InputError(f"'{name}' is not a name for a bot. Use letters, digits, - and _.")
    template = find_game(game).starter
    code = template.format(name=_function_name(path.stem, template))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(code)
    except FileExistsError as error:
        raise InputError(f"{error.filename} already exists. Choose another name.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None
    return path


def _function_name(stem: str, template: str) -> str:
    name = re.sub(r"\W", "_", stem)
    is_taken = keyword.iskeyword(name) or name in re.findall(r"\w+", template)
    return name if name.isidentifier() and not is_taken else "my_bot"
