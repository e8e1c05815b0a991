"""Imports each plug-in as a package of its own, so that two `utils.py` never meet."""

import builtins
import importlib
import random
import sys
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager, suppress
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from seqsim.kernels.cache import cache_root
from seqsim.plugins.isolation.plugin_scope import PluginScope, own_names
from seqsim.plugins.source import Source, is_litter, local_name

_PREFIX = "_seqsim_plugin_"


def plugin_folder(digest: str) -> Path:
    """Where a plug-in is run from: a copy, which edits to the original cannot reach."""
    return cache_root() / "plugins" / digest


def unpack(source: Source) -> None:
    """Puts a plug-in where it is run from, or mends the copy that is there."""
    folder = plugin_folder(source.digest)
    source.write_to(folder)
    # Python trusts its bytecode, so a file of it that was cut short would be the plug-in's error.
    with suppress(OSError):
        for bytecode in folder.rglob("__pycache__/*.pyc"):
            bytecode.unlink(missing_ok=True)


def import_plugin(digest: str, main: str) -> tuple[ModuleType, PluginScope | None]:
    """Runs an unpacked plug-in's main file, afresh. One with more files gets a scope."""
    if not any(isinstance(finder, _Finder) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Finder())
    for stale in plugin_modules(digest):
        del sys.modules[stale.__name__]
    folder, package, main = plugin_folder(digest), _PREFIX + digest, local_name(main)
    package_spec = ModuleSpec(package, None, is_package=True)
    package_spec.submodule_search_locations = [str(folder)]
    sys.modules[package] = module_from_spec(package_spec)
    importlib.invalidate_caches()

    name = f"{package}.{Path(main).stem.replace('.', '_')}"
    loader = _Loader(name, str(folder / main))
    spec = spec_from_file_location(name, loader.path, loader=loader)
    assert spec is not None
    module = sys.modules[name] = module_from_spec(spec)
    is_alone = all(
        path.name in (main, "__pycache__") or is_litter(path) for path in folder.iterdir()
    )
    scope = None if is_alone else PluginScope(folder, module)
    with scope or chdir(folder), _seeded():
        loader.exec_module(module)
    return module, scope


@contextmanager
def _seeded() -> Iterator[None]:
    """Random numbers drawn at import, such as a network's weights, are alike in every worker."""
    states = random.getstate(), np.random.get_state()
    random.seed(0)
    np.random.seed(0)
    try:
        yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])


def plugin_modules(digest: str) -> list[ModuleType]:
    """The modules of a plug-in that have been imported."""
    package = _PREFIX + digest
    return [module for name, module in sys.modules.items() if name.startswith(package)]


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        own_import = _OwnFirst(module.__name__.partition(".")[0], Path(self.path))
        vars(module)["__builtins__"] = {**vars(builtins), "__import__": own_import}
        super().exec_module(module)


class _Finder(MetaPathFinder):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.startswith(_PREFIX) else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path)
        return spec


class _OwnFirst:
    """An `import` statement that looks among the plug-in's own files first."""

    def __init__(self, package: str, importer: Path) -> None:
        self._package = package
        self._own = own_names(plugin_folder(package.removeprefix(_PREFIX)), but=importer)

    def __call__(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        top = name.partition(".")[0]
        if level or top not in self._own:
            return builtins.__import__(name, globals, locals, fromlist, level)
        module = builtins.__import__(f"{self._package}.{name}", globals, locals, fromlist)
        # Unpickling calls this too, and then looks for the plain name. The scope takes it back.
        sys.modules.setdefault(name, sys.modules[f"{self._package}.{name}"])
        return module if fromlist else sys.modules[f"{self._package}.{top}"]
