"""The TOML form of rules: reading a file's keys, and writing a commented file."""

import json
import re
import textwrap
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from seqsim.errors import InputError, blaming
from seqsim.rules.model import Rules
from seqsim.rules.text import DOUBLE_QUOTES, quoted, read_file, straightened

FORMAT = 1

_PAGE_WIDTH = 88
_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
_CURLY_TRIPLE_QUOTE = re.compile(f'[{DOUBLE_QUOTES}"]{{3}}')
_TOKEN = re.compile(
    r"""(?P<sound>\"{3}(?s:.*?)\"{3}|'{3}(?s:.*?)'{3}|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'|#.*|\\.)"""
    rf'|[{DOUBLE_QUOTES}"][^{DOUBLE_QUOTES}"\n]*+[{DOUBLE_QUOTES}"]'
    r"|[^\x00-\x7f]"
)
_RULE_ADVICE = 'Give each rule once, on its own line, as in announce = true or corners = "claimed".'
_BOARD_ADVICE = "If it is a board, pass it with --board."
_HEADER = f"""\
# Rules for seqsim. Change what you like, check with `seqsim rules FILE`, and play
# with `--rules FILE`.
format = {FORMAT}"""


def read_keys(path: Path) -> dict[str, Any]:
    """The keys in a rules file."""
    if not (text := read_file(path)).strip():
        raise InputError(f"{path} is empty. `seqsim rules classic` prints a file to start from.")
    with blaming(path):
        is_sheet = path.suffix.casefold() in (".csv", ".tsv")
        return without_format(parse_toml(text, _BOARD_ADVICE if is_sheet else _RULE_ADVICE))


def without_format(given: Mapping[str, Any]) -> dict[str, Any]:
    """The other keys, if `format` is one that this version reads."""
    keys = dict(given)
    for key in given:
        if key.casefold() in ("format", "base", "game") and key.casefold() not in keys:
            keys[key.casefold()] = keys.pop(key)
    version = keys.pop("format", FORMAT)
    if isinstance(version, int) and version > FORMAT:
        raise InputError(
            f"It has format {version}, and this seqsim reads format {FORMAT}. Upgrade seqsim."
        )
    if str(version) != str(FORMAT):
        raise InputError(f"format must be {FORMAT}, not {version!r}.")
    return keys


def parse_toml(text: str, fix: str) -> dict[str, Any]:
    """The keys of a file that someone has typed. `fix` is the advice if it is not TOML."""
    try:
        # The last newline gives a fault on the last line a number.
        return tomllib.loads(_with_straight_syntax(text) + "\n")
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line (\d+)", fault := str(error))
    line = (text + "\n").split("\n")[int(place[1]) - 1] if place else ""
    names = re.findall(r"(?:^|[{,.])\s*(\w[\w ]*?)\s*=", line)
    if name := next((it for it in names if not _BARE_KEY.fullmatch(it)), None):
        fix = f'A name with a space or an accent needs quotes: write "{name}".'
    elif set(line) & set(DOUBLE_QUOTES):
        fix = 'It has curly quotes. Put one straight quote (") at each end of a text.'
    shown = f" The line is {quoted(line)}." if line.strip() else ""
    raise InputError(f"It is not valid TOML: {fault}.{shown} {fix}")


def _with_straight_syntax(text: str) -> str:
    """Undoes a word processor's quotes, dashes and spaces, but not inside a sound string."""
    return _TOKEN.sub(
        lambda token: token["sound"] or straightened(token[0]), _CURLY_TRIPLE_QUOTE.sub('"""', text)
    )


def to_toml(rules: Rules) -> str:
    """A commented file that reads back as these rules."""
    fields = type(rules).model_fields
    blocks = [_HEADER]
    # No [table] headers: a key that someone adds at the end would land inside the last one.
    for key, value in rules.model_dump(mode="json").items():
        comment = textwrap.wrap(fields[key].description or "", _PAGE_WIDTH - len("# "))
        blocks.append("\n".join([*(f"# {line}" for line in comment), _assignment(key, value)]))
    return "\n\n".join(blocks) + "\n"


def toml_value(value: object) -> str:
    """A value as TOML, on one line."""
    if isinstance(value, Mapping):
        entries = ", ".join(f"{_key(key)} = {toml_value(item)}" for key, item in value.items())
        return f"{{ {entries} }}"
    return json.dumps(value, ensure_ascii=False)


def _assignment(key: str, value: object) -> str:
    if isinstance(value, list) and value and all(isinstance(row, list) for row in value):
        return f"{key} = {_aligned(value)}"
    line = f"{key} = {toml_value(value)}"
    if isinstance(value, Mapping) and len(line) > _PAGE_WIDTH:
        return "\n".join(f"{key}.{_key(name)} = {toml_value(item)}" for name, item in value.items())
    return line


def _aligned(grid: list[list[object]]) -> str:
    width = max(len(toml_value(cell)) for row in grid for cell in row)
    rows = (", ".join(toml_value(cell).rjust(width) for cell in row) for row in grid)
    return "[\n" + "".join(f"  [{row}],\n" for row in rows) + "]"


def _key(name: str) -> str:
    return name if _BARE_KEY.fullmatch(name) else toml_value(name)
