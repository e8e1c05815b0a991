"""Where compiled code is kept between runs."""

import atexit
import hashlib
import os
import re
import shutil
import sys
import tempfile
from functools import cache
from pathlib import Path

import platformdirs

CACHE_VARIABLE = "SEQSIM_CACHE"
_PACKAGE_PARENT = Path(__file__).parents[2]
_OWN_IMPORT = re.compile(r"^from (seqsim\.[\w.]+) import (\([^)]*|.*)", re.MULTILINE)


@cache
def cache_root() -> Path:
    """The user's cache folder, or a temporary one if that cannot be written."""
    root = Path(os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_dir("seqsim")).absolute()
    try:
        root.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=root) as probe:
            probe.write(b"room")
    except OSError:
        root = Path(tempfile.mkdtemp(prefix="seqsim-"))
        atexit.register(shutil.rmtree, root, ignore_errors=True)
    return root


def code_folder(*modules: str) -> Path:
    """The folder for machine code built from these modules.

    Numba misses a change to a function that is called from another file, so the folder's name
    covers everything of ours that the modules import.
    """
    digest = hashlib.sha256(sys.version.encode())
    for module in sorted(_with_imports(modules)):
        digest.update(_source(module).encode())
    return cache_root() / "code" / digest.hexdigest()[:16]


def _with_imports(modules: tuple[str, ...]) -> set[str]:
    found, waiting = set(), list(modules)
    while waiting:
        module = waiting.pop()
        if module not in found:
            found.add(module)
            waiting += _imports(module)
    return found


@cache
def _imports(module: str) -> list[str]:
    imported = []
    for origin, names in _OWN_IMPORT.findall(_source(module)):
        if _path(origin).is_dir():
            modules = (f"{origin}.{name}" for name in re.findall(r"\w+", names))
            imported += [each for each in modules if _path(each).with_suffix(".py").is_file()]
        else:
            imported.append(origin)
    return imported


def _path(module: str) -> Path:
    return _PACKAGE_PARENT.joinpath(*module.split("."))


@cache
def _source(module: str) -> str:
    return _path(module).with_suffix(".py").read_text(encoding="utf-8")
