"""A plug-in's files, as one value that can be hashed, stored with a run and sent to a worker."""

import ast
import hashlib
import json
import os
import re
import stat
import sys
import unicodedata
import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.machinery import PathFinder
from pathlib import Path

from seqsim.errors import InputError
from seqsim.files import write_whole
from seqsim.kernels.cache import PLUGINS, cache_root

FOLDER_MAIN = "bot.py"
PROGRAM_MAIN = "bot.toml"
PROBLEM_FILE = "not-a-plug-in.txt"
MAX_FILES = 2_000
MAX_BYTES = 200 * 2**20

_PRIVATE = re.compile(
    r"\.(git.*|hg.*|svn|env.*|npmrc|netrc|idea|vs.*|gradle|ipynb_checkpoints|.*cache|DS_Store|_.*)"
)
_STATELESS_MODULES = {"seqsim", "seqsim.dice", "seqsim.ten_card", "math", "typing", "__future__"}
_STATEFUL_NAMES = {"print", "notes", "open", "globals", "vars", "eval", "exec", "__import__"}
_STATEFUL_NAMES |= {"getattr", "setattr", "Position", "rl"}
_FIXED = (
    *(ast.Assign, ast.AnnAssign, ast.Expr, ast.Name, ast.Attribute, ast.Constant, ast.Tuple),
    *(ast.BinOp, ast.UnaryOp, ast.operator, ast.unaryop, ast.expr_context),
)
_AGENT = re.compile(rb"^(\xef\xbb\xbf)?class\s+myAgent\b", re.MULTILINE)
_AGENT_MAIN = "myTeam.py"  # The name that the course asks for.
_IMPORT = re.compile(r"^\s*(?:from|import)\s+([\w., ]+?)(?:\s+import\b|\s*(?:#|;|$))", re.MULTILINE)
_QUOTED = re.compile(r"""["'](?:\./)?([^"'/\\\n]+)(?=["'/\\])""")
_OTHER_TEAMS = {"agents", "temp", "output"}  # Where the course's runner keeps their code and logs.
_MODEL = "Sequence/sequence_model.py"
_BORROWED = {
    "ask",
    "bundled",
    "advise",
    "win_chance",
    "win_chance_after",
    "win_chances",
    "uncorrected_chances",
}
_LITTER = (".ds_store", "thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r", "__macosx")


@dataclass(frozen=True)
class Source:
    """A plug-in's files by their paths within it, and the one that holds the strategy."""

    main: str
    files: dict[str, bytes]
    programs: frozenset[str] = frozenset()  # Those with a run bit, which not every disk keeps.

    @property
    def is_agent(self) -> bool:
        """Whether it is one of the course's."""
        return self.files.get(PROGRAM_MAIN, b"").startswith(b"agent = ")

    @cached_property
    def digest(self) -> str:
        """A hash of its names and contents."""
        digest = hashlib.sha256(os.fsencode(self.main))
        for name, content in sorted((os.fsencode(name), it) for name, it in self.files.items()):
            digest.update(b"\0%b\0%d\0" % (name, len(content)))
            digest.update(content)
        return digest.hexdigest()[:20]

    def write_to(self, folder: Path) -> None:
        """Makes the folder hold these files."""
        for name, content in self.files.items():
            path = folder / name
            if not path.is_file() or path.read_bytes() != content:
                write_whole(path, content)
            if name in self.programs:
                with suppress(OSError):
                    path.chmod(path.stat().st_mode | stat.S_IXUSR)


def is_litter(path: Path) -> bool:
    """Whether it is something that macOS or Windows leaves in folders unasked."""
    return path.name.startswith("._") or path.name.lower() in _LITTER


def read_source(path: Path) -> Source:
    """A folder with all that it holds, or a file with the modules beside it that it imports.

    Whatever else is handed in becomes a note of what is wrong with it. That will not load, so it is
    refused or withdrawn like any broken bot, and one stray file does not stop a whole class.
    """
    if not os.path.lexists(path):
        raise InputError(f"There is no plug-in at {path}. Check the path.")
    try:
        return _read_plugin(path)
    except InputError as error:
        problem = str(error)
    except OSError as error:
        problem = f"{error.filename or path} cannot be read: {error.strerror}."
    return Source(PROBLEM_FILE, {PROBLEM_FILE: problem.encode(errors="replace")})


def _read_plugin(path: Path) -> Source:
    within = [it for it in path.glob("*") if _belongs(it)]
    for main in (FOLDER_MAIN, PROGRAM_MAIN):
        if (path / main).is_file():
            return read_folder(path, main)
        for other in within:
            if other.name.lower() == main:
                raise InputError(f"its {other.name} must be named {main}, in small letters.")
    if len(within) == 1 and within[0].is_dir() and not within[0].is_symlink():
        return _read_plugin(within[0])  # As an archive often unpacks.
    if (path / _AGENT_MAIN).is_file():
        return _read_plugin(path / _AGENT_MAIN)
    if path.is_dir():
        raise InputError(
            f"the folder has no {FOLDER_MAIN}. Give its strategy's file that name, or enter each "
            f"file in it with {path / '*.py'}. A bot in another language needs a {PROGRAM_MAIN}, "
            f"and a course agent that is not named {_AGENT_MAIN} is entered by its file."
        )
    if path.name == PROGRAM_MAIN:
        raise InputError(f"it is only a part of a plug-in. Enter its folder, {path.parent}{os.sep}")
    if path.suffix.lower() != ".py" or not path.is_file():
        raise InputError(
            "it is not a plug-in. Give a .py file, or a folder with "
            f"{FOLDER_MAIN} or {PROGRAM_MAIN}."
        )
    if _is_agent(path):
        return _read_agent(path)
    return Source(_stored_name(path, path.parent), _with_neighbours(path))


def _is_agent(path: Path) -> bool:
    """By its text or its name, so that one with a syntax error is told about that."""
    _check_size(path, 1, path.stat().st_size)
    is_named_so = path.name == _AGENT_MAIN and _framework_of(path)
    return bool(is_named_so or _AGENT.search(path.read_bytes()))


def _framework_of(agent: Path) -> Path | None:
    parts = "template.py", _MODEL
    above = agent.absolute().parents
    return next((it for it in above if all((it / part).is_file() for part in parts)), None)


def _wanted_by(file: Path, root: Path, is_own: bool) -> Iterator[Path]:
    """What a file imports from its framework's root, and what an agent's own names in quotes."""
    code = file.read_text("utf-8", "replace")
    modules = [it for line in _IMPORT.findall(code) for it in re.findall(r"[\w.]+", line)]
    names = {it.partition(".")[0] + suffix for it in modules for suffix in ("", ".py")}
    names.update(_QUOTED.findall(code) if is_own else ())
    yield from (it for it in root.iterdir() if it.name in names - _OTHER_TEAMS and _belongs(it))
    if is_own and "agents.generic" in code:
        yield root / "agents/generic"


def _read_agent(path: Path) -> Source:
    """Its folder and what it needs of its framework, but nothing of a rival's."""
    path = path.absolute()
    if (root := _framework_of(path)) is None:
        raise InputError(
            f"it is a course agent, but no folder above it has template.py and {_MODEL}. "
            "Enter it from within a copy of the course's framework."
        )
    is_alone = path.parent in (root, root / "agents")
    own = [path] if is_alone else _files_under(path.parent)
    framework = [root / "template.py", *(root / _MODEL).parent.glob("*.py")]
    paths, unread = {*own, *framework}, [*own, *framework]
    while unread:
        file = unread.pop()
        for each in _wanted_by(file, root, file in own) if file.suffix == ".py" else ():
            if each.exists() and each not in (*path.parents, (root / _MODEL).parent):
                _check_link(each, root)
                new = set(_files_under(each) if each.is_dir() else [each]) - paths
                paths, unread = paths | new, [*unread, *new]
    _check_size(path, len(paths), sum(it.stat().st_size for it in paths))
    manifest = f"agent = {json.dumps(_stored_name(path, root), ensure_ascii=False)}\n"
    files = {_stored_name(it, root): it.read_bytes() for it in paths}
    return Source(PROGRAM_MAIN, files | {PROGRAM_MAIN: manifest.encode()})


def read_folder(folder: Path, main: str) -> Source:
    """Every file under a folder, but for secrets, caches, environments and runs."""
    paths = _files_under(folder, main)
    _check_size(folder, len(paths), sum(path.stat().st_size for path in paths))
    named = {_stored_name(path, folder): path for path in paths}
    programs = frozenset(name for name, path in named.items() if path.stat().st_mode & stat.S_IXUSR)
    return Source(main, {name: path.read_bytes() for name, path in named.items()}, programs)


def _files_under(folder: Path, main: str = "") -> list[Path]:
    paths: list[Path] = []
    for root, folders, names in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if _belongs(Path(root, name), main)]
        names = [name for name in names if name == main or _belongs(Path(root, name), main)]
        for name in (*folders, *names):
            _check_link(Path(root, name), folder)
        paths += [Path(root, name) for name in names]
        _check_size(folder, len(paths), 0)
    return [path for path in paths if path.is_file()]


def _belongs(path: Path, main: str = "") -> bool:
    """Build tools keep their settings in hidden files, so a program has most of those too."""
    is_hidden = _PRIVATE.fullmatch(path.name) if main == PROGRAM_MAIN else path.name[0] == "."
    is_run = all(os.path.lexists(path / part) for part in ("run.json", "rules.toml", "games"))
    is_generated = is_run or os.path.lexists(path / "pyvenv.cfg")
    return not (is_hidden or is_generated or is_litter(path) or path.name == "__pycache__")


def _check_link(path: Path, folder: Path) -> None:
    if path.is_symlink():
        target = Path(os.path.realpath(path))
        if not target.is_relative_to(folder.resolve()) or path.parent.resolve().is_relative_to(
            target
        ):
            raise InputError(
                f"{path} is a link that leads out of its folder, or round in a circle. "
                "Put a copy in its place."
            )


def _check_size(path: Path, files: int, size: int) -> None:
    if files > MAX_FILES or size > MAX_BYTES:
        raise InputError(
            f"{path} is too large: the limit is {MAX_FILES:,} files and "
            f"{MAX_BYTES // 2**20} MB. Keep only what the bot needs in it."
        )


def _with_neighbours(main: Path) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    waiting = [main]
    while waiting:
        path = waiting.pop()
        name = _stored_name(path, main.parent)
        if name not in files:
            if files:
                _check_link(path, main.parent)
            _check_size(main, len(files), path.stat().st_size)
            files[name] = path.read_bytes()
            for imported in _imported(files[name]):
                waiting += _neighbour_files(main.with_name(f"{imported}.py"))
    return files


def _neighbour_files(module: Path) -> list[Path]:
    """A module beside the main file, or else the code in the package of that name."""
    package = module.with_suffix("")
    if not ((module.is_file() or package.is_dir()) and _is_private(module)):
        return []
    if module.is_file():
        return [module]
    if (package / FOLDER_MAIN).exists() or (package / PROGRAM_MAIN).exists():  # Another bot.
        return []
    _check_link(package, module.parent)
    return [path for path in _files_under(package) if path.suffix == ".py"]


def _is_private(module: Path) -> bool:
    """False for a neighbour such as random.py: whoever imports `random` means the library."""
    if module.stem in sys.stdlib_module_names or module.stem == "seqsim":
        return False
    elsewhere = [place for place in sys.path if Path(place).resolve() != module.parent.resolve()]
    return PathFinder.find_spec(module.stem, elsewhere) is None


def _imported(code: bytes) -> set[str]:
    names = set()
    for node in syntax_nodes(code):
        if isinstance(node, ast.ImportFrom) and node.module:
            names.add(node.module.partition(".")[0])
        elif isinstance(node, ast.Import | ast.ImportFrom):
            names.update(alias.name.partition(".")[0] for alias in node.names)
    return names - {"*"}


@cache
def mentioned_names(folder: Path) -> set[str]:
    """The names in an unpacked plug-in's code, and what its strings hold before any colon."""
    names: set[str] = set()
    for node in (it for path in folder.rglob("*.py") for it in syntax_nodes(path.read_bytes())):
        parts = (getattr(node, field, None) for field in ("id", "attr", "name", "module", "value"))
        texts = (part.partition(":")[0] for part in parts if isinstance(part, str))
        names.update(word for text in texts for word in text.split("."))
    return names


def borrowed_names(files: Mapping[str, bytes]) -> set[str]:
    """The names by which some code calls seqsim's own players or its model."""
    found, own = set[str](), set[str]()
    for node in (it for name in files if name.endswith(".py") for it in syntax_nodes(files[name])):
        if isinstance(node, ast.FunctionDef):
            own.add(node.name)
        elif isinstance(node, ast.Name | ast.Attribute | ast.alias | ast.ImportFrom):
            texts = (getattr(node, field, None) or "" for field in ("id", "attr", "name", "module"))
            found.update(word for text in texts for word in text.split("."))
    return (found - own) & _BORROWED


@cache
def is_stateless(folder: Path) -> bool:
    """Whether its text shows that a call leaves nothing behind but through seqsim's own memory.

    Such a bot plays the same games in any order, so it can be shown many at once.
    """
    for path in _modules_under(folder):
        if not (nodes := syntax_nodes(path.read_bytes())) or not all(map(_leaves_nothing, nodes)):
            return False
    return mentioned_names(folder).isdisjoint(_STATEFUL_NAMES)


def _leaves_nothing(node: ast.AST) -> bool:
    match node:
        case ast.Import(names):
            return {it.name for it in names} <= _STATELESS_MODULES
        case ast.ImportFrom(module):
            return module in _STATELESS_MODULES
        case ast.Module(body):  # What is made there outlasts a call, so it must be unchangeable.
            kept = (
                it
                for it in body
                if not isinstance(it, ast.Import | ast.ImportFrom | ast.FunctionDef)
            )
            return all(isinstance(it, _FIXED) for each in kept for it in ast.walk(each))
        case ast.arguments(defaults=defaults, kw_defaults=more):
            return all(
                isinstance(it, _FIXED)
                for each in (*defaults, *more)
                if each
                for it in ast.walk(each)
            )
        case ast.FunctionDef(decorator_list=decorators):
            return all("strategy" in ast.unparse(it).partition("(")[0] for it in decorators)
        case ast.Attribute(attr=name, ctx=context):
            return isinstance(context, ast.Load) and not name.startswith("_")
    return not isinstance(node, ast.Global | ast.ClassDef)


def uses_global_generators(folder: Path) -> bool:
    """Whether it mentions a `random` module. Seeding those costs as much as half a game."""
    return any(map(mentions_random, _modules_under(folder)))


_modules_under = cache(lambda folder: list(folder.rglob("*.py")))


@cache
def mentions_random(module: Path) -> bool:
    """The same for one file."""
    for node in syntax_nodes(module.read_bytes()):
        is_import = isinstance(node, ast.alias | ast.ImportFrom | ast.Attribute)
        names = (getattr(node, field, None) or "" for field in ("name", "module", "attr"))
        if is_import and any("random" in name.split(".") for name in names):
            return True
    return False


def syntax_nodes(code: bytes) -> list[ast.AST]:
    """Every node of a module; none if it does not parse, which loading it will report."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def plugin_folder(digest: str) -> Path:
    """Where a plug-in is run from: a copy, which edits to the original cannot reach."""
    return cache_root() / PLUGINS / digest


def unpack(source: Source) -> Path:
    """Puts a plug-in where it is run from, or mends the copy that is there."""
    source.write_to(folder := plugin_folder(source.digest))
    return folder


def read_copy(folder: Path, main: str, digest: str) -> Source | None:
    """The plug-in with this hash, if that is what the folder holds."""
    with suppress(InputError, OSError):
        if (source := read_folder(folder, main)).digest == digest:
            return source
    return None


def _stored_name(path: Path, folder: Path) -> str:
    """A Mac stores accents apart from their letters, which must not change a hash."""
    return unicodedata.normalize("NFC", path.relative_to(folder).as_posix())
