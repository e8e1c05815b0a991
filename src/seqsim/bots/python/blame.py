"""Cuts an exception down to its cause and the plug-in's own line."""

import ast
import difflib
import linecache
import re
import sys
import traceback
from pathlib import Path

from seqsim.bots.source import syntax_nodes

_LONGEST_CAUSE = 300
_LIKENESS = 0.75
_UNKNOWN_NAME = re.compile(r"name '(\w+)' is not defined")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
# Lines of Numba's reports that say nothing about the user's code.
_NOISE = re.compile(r"Failed in \w+ mode pipeline|During:|Internal error at|$")
_PLAIN_WORDS = (
    (r"Untyped global name '(\w+)': Cannot determine.*", r"it cannot use '\1'"),
    (r"NameError: (name '\w+' is not defined)", r"\1"),
    (r"Unknown attribute '(\w+)' of type View", r"a view has no '\1'; read it with helpers"),
    (r"Unknown attribute '(\w+)' of type Move.*", r"a move has kind, card and cell, but no '\1'"),
    (r"Unknown attribute '(\w+)' of type Module\(<module '([\w.]+)'.*", r"it cannot use \2.\1"),
    (
        r"Invalid use of type\(CPUDispatcher\(<function (\w+) .* with parameters (.*)",
        r"\1() does not take the arguments \2",
    ),
    (
        r"No implementation of function Function\(<(?:built-in )?\w+ '?([\w.]+).*",
        r"it cannot use '\1' on these values",
    ),
    (r'Cannot bind .* due to "TypeError: (.*)".*', r"a call is wrong: \1"),
    (r"Use of unsupported opcode \(IMPORT_NAME\).*", "it imports inside a function"),
    (r"Use of unsupported opcode \(STORE_GLOBAL\).*", "it changes a variable of the module"),
    (r"Use of unsupported opcode \(LOAD_BUILD_CLASS\).*", "it defines a class"),
    (
        r"The use of a reflected (\w+).* variable '(\w+)' in globals.*",
        r"it cannot use the module's \1 '\2', though a tuple or a NumPy array would do",
    ),
    (r"The use of yield in a closure.*", "it needs a list in square brackets here"),
    (r"Cannot capture .* variable '(\w+)' in a function.*", r"this inner function cannot use '\1'"),
    (r"The compiler failed .* Variable '(\w+)' is not defined.*", r"'\1' is used before it is set"),
    (r"Can't unify return type from the following types", "it returns values of different kinds"),
    (r"it cannot use 'setitem' on these values", "it cannot change this item"),
    (r"unicode_type", "str"),
    (r"Literal\[(\w+)\]\(.*?\)", r"\1"),
    (r"\b(int|float)64\b", r"\1"),
)


def explain(error: BaseException, folder: Path) -> str:
    """An exception from a plug-in's code, with the last line of that code that it passed."""
    if isinstance(error, SyntaxError) and Path(error.filename or "").is_relative_to(folder):
        cause = f"{type(error).__name__}: {error.msg}"
        return cause + _place(Path(error.filename or ""), error.lineno or 1, folder)
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if Path(frame.filename).is_relative_to(folder)]
    summary = traceback.format_exception_only(error)[0].strip().replace(f"{folder}/", "")
    cause = _shortened(re.sub(r"_seqsim_plugin_\w+\.| \(\S+\.py\)$", "", summary))
    if isinstance(error, SystemExit):
        cause = "it called sys.exit()"
    place = _place(Path(own[-1].filename), own[-1].lineno or 1, folder) if own else ""
    return cause + place + _advice(cause)


def explain_compiling(error: Exception, folder: Path) -> str:
    """Pages of compiler output, as one sentence and the plug-in's own line."""
    report = _COLOUR.sub("", str(error))
    lines = (line.strip() for line in report.splitlines())
    cause = next((line for line in lines if not _NOISE.match(line)), type(error).__name__)
    for pattern, words in _PLAIN_WORDS:
        cause = re.sub(pattern, words, cause)
    cause = _shortened(re.sub(r"\.? (Raised from|defined at|at) \S*[/\\].*", "", cause)).rstrip(".")
    found = re.search(rf'{folder.name}[/\\](.+?\.py)(?:", line | \(|:)(\d+)', report)
    if found:
        return cause + _place(folder / found[1], int(found[2]), folder) + _advice(cause)
    unknown = _UNKNOWN_NAME.search(cause)
    return cause + (_first_use(unknown[1], folder) if unknown else "") + _advice(cause)


def _advice(cause: str) -> str:
    if "'View' object has no attribute" in cause:
        return ". A view is read with helpers, as in hand(view)"
    unknown = _UNKNOWN_NAME.search(cause)
    nearest = unknown and difflib.get_close_matches(
        unknown[1], sys.modules["seqsim"].__all__, 1, _LIKENESS
    )
    return f". Perhaps you want `from seqsim import {nearest[0]}`" if nearest else ""


def _first_use(name: str, folder: Path) -> str:
    for path in sorted(folder.rglob("*.py")):
        nodes = syntax_nodes(path.read_bytes())
        if lines := [
            node.lineno for node in nodes if isinstance(node, ast.Name) and node.id == name
        ]:
            return _place(path, min(lines), folder)
    return ""


def _shortened(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST_CAUSE else line[:_LONGEST_CAUSE] + "…"


def _place(path: Path, line: int, folder: Path) -> str:
    code = _shortened(linecache.getline(str(path), line))
    return f" ({path.relative_to(folder).as_posix()}, line {line}{': ' * bool(code)}{code})"
