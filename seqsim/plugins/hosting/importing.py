"""Inside a Python bot's process: imports the plug-in, and finds the strategy in it."""

import hashlib
import importlib
import os
import random
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from seqsim.errors import suggest
from seqsim.kernels.cache import PACKAGE, cache_root
from seqsim.plugins.blame import explain
from seqsim.plugins.definition import LoadError
from seqsim.plugins.loading import Plugin, plugin_in
from seqsim.plugins.processes.surroundings import STARTED_IN
from seqsim.plugins.source import FOLDER_MAIN, PROGRAM_MAIN, local_name, spelled


def import_plugin(folder: Path, main: str, trust: bool) -> Plugin:
    """Whatever goes wrong becomes a LoadError."""
    opened = _OpenedFiles(folder)
    if trust:
        sys.addaudithook(opened.note)
    random.seed(0)  # What is drawn on import, such as a network's weights, is then always alike.
    np.random.seed(0)
    try:
        plugin = plugin_in(_run(folder, local_name(main)), folder, main)
    except BaseException as error:
        problem = str(error) if isinstance(error, LoadError) else _explained(error, folder)
        if (folder / PROGRAM_MAIN).exists():
            problem = (
                f"{problem.rstrip('.')}. If it is meant to be run by the command in "
                f"{PROGRAM_MAIN}, give {main} another name."
            )
        raise LoadError(problem) from None
    if trust and len(list(folder.iterdir())) == 1:  # A lone file may write beside its user.
        with suppress(KeyError, OSError):
            os.chdir(os.environ[STARTED_IN])
    return replace(plugin, definition=replace(plugin.definition, outside_files=opened.digest()))


def _run(folder: Path, main: str) -> ModuleType:
    """The files form a package, so `import utils` and `from . import utils` are the same."""
    sys.dont_write_bytecode = True
    package = ModuleSpec(f"_seqsim_plugin_{folder.name}", None, is_package=True)
    package.submodule_search_locations = [str(folder)]
    sys.modules[package.name] = module_from_spec(package)
    # The main file may be named after a library that it uses, but bot.py is not.
    others = (path for path in folder.rglob("*.py") if path != folder / main or main == FOLDER_MAIN)
    names = {path.relative_to(folder).parts[0].removesuffix(".py") for path in others}
    sys.meta_path.insert(0, _PlainNames(package.name, names - sys.stdlib_module_names - {"seqsim"}))
    name = f"{package.name}.{Path(main).stem.replace('.', '_')}"
    loader = SourceFileLoader(name, str(folder / main))
    spec = spec_from_loader(name, loader)
    assert spec is not None
    module = sys.modules[name] = module_from_spec(spec)
    sys.modules["__main__"] = module  # Where a pickle of its author's looks for classes.
    loader.exec_module(module)
    return module


class _PlainNames(MetaPathFinder, Loader):
    """Finds the plug-in's own modules before any library of the same name."""

    def __init__(self, package: str, names: set[str]) -> None:
        self._package, self._names = package, names
        for name in [each for each in sys.modules if each.partition(".")[0] in names]:
            del sys.modules[name]

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name.partition(".")[0] in self._names else None

    def exec_module(self, module: ModuleType) -> None:
        own = f"{self._package}.{module.__name__}"
        del sys.modules[module.__name__]  # A circular import must not find this empty one.
        sys.modules[module.__name__] = importlib.import_module(own)


class _OpenedFiles:
    """The user's files that a trusted plug-in reads on import, of which a run has no copy."""

    def __init__(self, folder: Path) -> None:
        system = sys.prefix, sys.base_prefix, "/proc", "/sys", "/dev", "/etc", "/usr"
        self._known = [folder, PACKAGE, cache_root(), *map(Path, system)]
        self._paths: set[Path] | None = set()

    def note(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and self._paths is not None and not isinstance(arguments[0], int):
            path, is_read = Path(os.fsdecode(arguments[0])), not arguments[2] & 3
            if is_read and not any(map(path.absolute().is_relative_to, self._known)):
                self._paths.add(path.absolute())

    def digest(self) -> str:
        paths, self._paths = sorted(filter(Path.is_file, self._paths or ())), None
        contents = b"".join(hashlib.sha256(path.read_bytes()).digest() for path in paths)
        return hashlib.sha256(contents).hexdigest()[:20] if paths else ""


def _explained(error: BaseException, folder: Path) -> str:
    hint = ""
    if isinstance(error, FileNotFoundError) and not (folder / FOLDER_MAIN).exists():
        hint = ". A plug-in with data files is a folder with bot.py in it: enter the folder."
    elif "null bytes" in str(error):
        return "a file of it is saved as UTF-16, which Python cannot read. Save it as UTF-8."
    elif isinstance(error, ImportError) and (error.name or "").partition(".")[0] == "seqsim":
        missing = re.search(r"cannot import name '(\w+)'", str(error))
        names = getattr(sys.modules.get(error.name or ""), "__all__", ())
        hint = f". {suggest(missing[1], names)}" if missing and names else ""
    return spelled(explain(error, folder)) + hint
