"""What a bot finds around it in the sandbox: the files of its language, and a few variables."""

import os
import shutil
import sys
import sysconfig
from collections.abc import Iterator
from functools import cache
from importlib import resources
from pathlib import Path

from seqsim.kernels.cache import CODE, PACKAGE, cache_root

# With these, a bot plays alike in every process, and on one core.
SAME_EVERYWHERE = {
    "PYTHONHASHSEED": "0",
    "POLARS_MAX_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
}
STARTED_IN = "SEQSIM_STARTED_IN"
_NEEDED = """
    PATH LANG LC_ALL LC_CTYPE TZ LD_LIBRARY_PATH SYSTEMROOT JAVA_HOME GOROOT DOTNET_ROOT
    RUSTUP_HOME RUSTUP_TOOLCHAIN PYENV_ROOT PYENV_VERSION
"""
_SYSTEM = """
    /usr/share /usr/local/share /nix/store /etc/ld.so.cache /etc/localtime /etc/passwd /etc/group
    /etc/nsswitch.conf /etc/os-release /etc/ssl/openssl.cnf /etc/crypto-policies /dev/zero
    /dev/random /dev/urandom /proc/cpuinfo /proc/meminfo /proc/stat /proc/cgroups
    /sys/devices/system/cpu /sys/kernel/mm/transparent_hugepage
"""
# Not the whole of a prefix, since /usr, a home or a project may also hold the user's own files.
_WITHIN_A_PREFIX = "bin sbin lib lib64 libexec include conf pyvenv.cfg"


def environment(trust: bool, scratch: Path) -> dict[str, str]:
    """The variables of a bot's process."""
    if trust:
        # One would hide a Python program's own modules from it. The other would let a program
        # that does not flush play on this machine, and then fail on the next.
        hidden = ("PYTHONSAFEPATH", "PYTHONUNBUFFERED")
        given = {name: value for name, value in os.environ.items() if name not in hidden}
        given[STARTED_IN] = str(Path.cwd())
    else:
        given = {"RUSTUP_HOME": str(_rustup()), **needed_variables(), "HOME": str(scratch)}
    return given | SAME_EVERYWHERE | {"TMPDIR": str(scratch)}


def needed_variables() -> dict[str, str]:
    """Those of the user's without which a language would not start."""
    return {name: os.environ[name] for name in _NEEDED.split() if name in os.environ}


def readable(folder: Path, tool: str | None) -> list[str]:
    """What a bot in a folder may read. `tool` is a program's first word."""
    own = [folder, *_libraries()]
    if tool is not None:
        own += _languages(os.environ.get("PATH", ""), shutil.which(tool) or "")
    return list(dict.fromkeys(map(str, own)))


@cache
def _libraries() -> list[Path]:
    """The system's, Python's and seqsim's."""
    packages = (Path(it) for it in sys.path if Path(it).name in ("site-packages", "dist-packages"))
    return [
        *map(Path, _SYSTEM.split()),
        *Path("/etc").glob("java*"),
        *_parts(*map(Path, ("/", "/usr", "/usr/local", sys.prefix, sys.base_prefix))),
        Path(sysconfig.get_path("stdlib")),
        *packages,
        PACKAGE,
        Path(str(resources.files("seqsim.bundled"))),
        cache_root() / CODE,
    ]


@cache
def _languages(search_path: str, tool: str) -> list[Path]:
    """Those on the PATH, which a script or a build may call on, and the tool's own."""
    folders = [Path(it) for it in search_path.split(os.pathsep) if Path(it).is_absolute()]
    folders += [Path(tool).resolve().parent] if Path(tool).is_absolute() else []
    prefixes = [it.parent for it in folders if it.name in ("bin", "sbin")]
    managers = [it.parent for it in folders if it.name == "shims"]  # As of pyenv or asdf.
    homes = [os.environ.get(name) for name in ("JAVA_HOME", "GOROOT", "DOTNET_ROOT")]
    return [*_parts(*prefixes), *managers, _rustup(), *map(Path, filter(None, homes))]


def _parts(*prefixes: Path) -> Iterator[Path]:
    paths = (prefix / part for prefix in prefixes for part in _WITHIN_A_PREFIX.split())
    return filter(os.path.exists, paths)


def _rustup() -> Path:
    return Path(os.environ.get("RUSTUP_HOME") or os.path.expanduser("~/.rustup"))  # noqa: PTH111
