"""Where compiled code is kept between runs. Whatever state it is in, the worst is a wait."""

import atexit
import hashlib
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

import platformdirs

from seqsim.errors import InputError
from seqsim.files import write_whole

_cache_miss_listeners: list[Callable[[], None]] = []

CACHE_VARIABLE = "SEQSIM_CACHE"
CODE, PLUGINS = "code", "plugins"  # The folders in the cache.
PACKAGE = Path(__file__).parents[1]
# A kernel takes its constants and records from its own file and these, and from no other.
KERNEL_SOURCES = (
    "kernels/*.py",
    "engine/**/*.py",
    "games/*/constants.py",
    "games/*/play.py",
    "games/*/play/*.py",
    "games/*/model/*.py",
    "games/*/helpers.py",
    "games/*/encoding.py",
)

_CHECKSUM_BYTES = hashlib.sha256().digest_size
_LONGEST_WAIT = 300.0  # Seconds, for another process that is compiling the same.


@contextmanager
def on_cache_miss(listener: Callable[[], None]) -> Iterator[None]:
    """Calls a function whenever, within the block, a kernel has to be compiled."""
    _cache_miss_listeners.append(listener)
    try:
        yield
    finally:
        _cache_miss_listeners.remove(listener)


def announce_cache_miss() -> None:
    """Says that a kernel has to be compiled."""
    for listener in _cache_miss_listeners:
        listener()


@cache
def cache_root() -> Path:
    """The user's cache folder, or a temporary one if that cannot be written."""
    chosen = os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_dir("seqsim")
    root = Path(os.path.expanduser(chosen)).absolute()  # noqa: PTH111 (Path's raises at ~nobody)
    try:
        for part in (CODE, PLUGINS):
            _check_writable(root / part)
    except OSError:
        root = Path(tempfile.mkdtemp(prefix="seqsim-"))
        atexit.register(shutil.rmtree, root, ignore_errors=True)
    return root


def check_compiler_is_on() -> None:
    """Refuses Numba's switch for running everything as plain Python, which kernels cannot."""
    if os.environ.get("NUMBA_DISABLE_JIT", "0").strip() not in ("", "0"):
        raise InputError(
            "NUMBA_DISABLE_JIT is set, but seqsim's engine has to be compiled. Unset it. "
            "To debug a bot as plain Python, write @strategy(compiled=False)."
        )


def digest(*facts: object) -> str:
    """A short name for all of these together."""
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:20]


@cache
def source_digest(*paths: Path) -> str:
    """A short name for what these files hold."""
    return digest(*(path.read_bytes() for path in paths))


@cache
def code_folder(compiler: str) -> Path:
    """The folder for what one compiler, for one processor, makes of the kernel sources."""
    sources = sorted(path for pattern in KERNEL_SOURCES for path in PACKAGE.glob(pattern))
    return cache_root() / CODE / digest(sys.version, compiler, source_digest(*sources))


def read_entry(path: Path) -> bytes | None:
    """What is kept at a path, unless it is missing or damaged."""
    with suppress(OSError):
        sealed = path.read_bytes()
        checksum, content = sealed[:_CHECKSUM_BYTES], sealed[_CHECKSUM_BYTES:]
        if checksum == _checksum(path, content):
            return content
    return None


def write_entry(path: Path, content: bytes) -> None:
    """Keeps something if it can: a full disk only means that the next run compiles again."""
    with suppress(OSError):
        write_whole(path, _checksum(path, content) + content)


def kept(path: Path, make: Callable[[], bytes]) -> bytes:
    """What is kept at a path, which is made first if need be."""
    with sole_maker(path) as content:
        if content is None:
            write_entry(path, content := make())
    return content


@contextmanager
def sole_maker(path: Path) -> Iterator[bytes | None]:
    """Gives what is kept at a path, or None while other processes wait for this one to make it."""
    if (content := read_entry(path)) is not None:
        yield content
        return
    import filelock

    with ExitStack() as stack:
        with suppress(OSError):  # Without the lock, two may do the same work.
            lock_file = path.with_name(f"{path.name}.lock")
            # On Windows, filelock takes a denial for another's lock, and would wait.
            _check_writable(path.parent)
            lock = filelock.FileLock(lock_file, _LONGEST_WAIT)
            stack.enter_context(lock.acquire(poll_interval=0.01))
        yield read_entry(path)


def _check_writable(folder: Path) -> None:
    """Not with `tempfile`, which on Windows tries for ever where access is denied."""
    probe = folder / f"probe-{os.getpid()}"
    folder.mkdir(parents=True, exist_ok=True)
    probe.write_bytes(b"room")
    probe.unlink(missing_ok=True)


def _checksum(path: Path, content: bytes) -> bytes:
    return hashlib.sha256(os.fsencode(path.name) + content).digest()
