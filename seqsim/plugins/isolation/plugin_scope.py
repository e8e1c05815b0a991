"""While a plug-in of several files runs, makes the process look as it did to its author."""

import importlib
import sys
from collections.abc import Sequence
from contextlib import chdir
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

from seqsim.plugins.source import FOLDER_MAIN


def own_names(folder: Path, but: Path) -> set[str]:
    """The modules and packages in a plug-in's folder. The standard library keeps its names."""
    tops = {path.relative_to(folder).parts[0] for path in folder.rglob("*.py") if path != but}
    return {name.removesuffix(".py") for name in tops} - sys.stdlib_module_names


class PluginScope(MetaPathFinder, Loader):
    """Inside `with`, relative paths, `importlib` and pickles find the plug-in's own files.

    Its folder is the working one, its main file is `__main__`, and its modules go by their plain
    names. All that is put away afterwards, with whatever it added to `sys.path`, so that the next
    plug-in meets none of it.
    """

    def __init__(self, folder: Path, main: ModuleType) -> None:
        self._folder, self._package = str(folder), main.__name__.partition(".")[0]
        self._working_folder = chdir(folder)
        # A main file may be named after a library that it uses, but bot.py is not.
        self._names = own_names(folder, but=Path(str(main.__file__)))
        self._names.add(Path(FOLDER_MAIN).stem)
        self._modules = {"__main__": main}
        self._import_path: list[str] | None = None

    def __enter__(self) -> None:
        self._working_folder.__enter__()
        self._outer_import_path = sys.path
        sys.path = self._import_path or sys.path.copy()
        self._hidden = {name: sys.modules[name] for name in self._modules if name in sys.modules}
        sys.modules.update(self._modules)
        self._module_count = len(sys.modules)
        sys.meta_path.insert(0, self)

    def __exit__(self, *_: object) -> None:
        sys.meta_path.remove(self)
        if len(sys.modules) != self._module_count:
            self._claim_new_modules()
        for name in self._modules:
            sys.modules.pop(name, None)
        sys.modules.update(self._hidden)
        self._import_path, sys.path = sys.path, self._outer_import_path
        self._working_folder.__exit__(None, None, None)

    def _claim_new_modules(self) -> None:
        for name, module in list(sys.modules.items()):
            if not name.startswith(self._package) and self._owns(module):
                self._modules[name] = module
        for entry in sys.path:
            # For another plug-in, or for the caller, "src" and "." are other folders.
            if entry not in self._outer_import_path or not Path(entry).is_absolute():
                sys.path_importer_cache.pop(entry, None)

    def _owns(self, module: object) -> bool:
        """Reads the module's dictionary, since a lazy module would load on being asked."""
        if type(module) is not ModuleType:
            return False
        spec = vars(module).get("__spec__")
        if spec is None:
            return False
        places = [spec.origin] if spec.has_location else spec.submodule_search_locations or []
        return any(place.startswith(self._folder) for place in places)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        """Takes on the plain names of the plug-in's modules."""
        return ModuleSpec(name, self) if name.partition(".")[0] in self._names else None

    def exec_module(self, module: ModuleType) -> None:
        """Gives the very module that an `import` statement in the plug-in gets."""
        sys.modules[module.__name__] = importlib.import_module(f"{self._package}.{module.__name__}")
