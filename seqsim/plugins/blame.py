"""Cuts an exception down to its cause and the plug-in's own line."""

import ast
import linecache
import re
import traceback
from pathlib import Path

from seqsim.plugins.source import syntax_nodes

_LONGEST_CAUSE = 300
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
    return cause + (_place(Path(own[-1].filename), own[-1].lineno or 1, folder) if own else "")


def explain_compiling(error: Exception, folder: Path) -> str:
    """Pages of compiler output, as one sentence and the plug-in's own line."""
    report = _COLOUR.sub("", str(error))
    lines = (line.strip() for line in report.splitlines())
    cause = next((line for line in lines if not _NOISE.match(line)), type(error).__name__)
    for pattern, words in _PLAIN_WORDS:
        cause = re.sub(pattern, words, cause)
    cause = _shortened(re.sub(r"\.? (Raised from|defined at|at) \S*[/\\].*", "", cause))
    found = re.search(rf'{folder.name}[/\\](.+?\.py)(?:", line | \(|:)(\d+)', report)
    if found:
        return cause + _place(folder / found[1], int(found[2]), folder)
    unknown = re.match(r"name '(\w+)' is not defined", cause)
    return cause + (_first_use(unknown[1], folder) if unknown else "")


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
