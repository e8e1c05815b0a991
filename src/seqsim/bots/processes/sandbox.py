"""What a bot may reach, and how it is confined to that for good: by Landlock, and by seccomp."""

import ctypes
import errno
import os
import shutil
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any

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

# Calls that lead to another process or to the network, or leave something that outlasts the bot.
_REFUSED = """
    socket ptrace process_vm_readv process_vm_writev kcmp tkill rt_sigqueueinfo rt_tgsigqueueinfo
    pidfd_open pidfd_getfd pidfd_send_signal ioprio_set migrate_pages move_pages unshare setns mount
    shmget shmat shmctl semget semop semtimedop semctl msgget msgsnd msgrcv msgctl mq_open mq_unlink
    add_key request_key keyctl memfd_create io_uring_setup bpf perf_event_open userfaultfd syslog
    inotify_add_watch fanotify_init truncate fallocate name_to_handle_at
"""
# Landlock does not guard a file's mode, times or locks. Copying and linking tools fail if these
# do, so they succeed and do nothing. A process that cannot leave its group ends with that group.
_IGNORED = """
    chmod fchmod fchmodat chown fchown lchown fchownat utime utimes futimesat utimensat flock
    setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr setsid setpgid
"""
_ONLY_ON_ITSELF = "prlimit64 sched_setaffinity sched_setscheduler sched_setparam sched_setattr"
# Calls that are newer than this list, by number, but for those that C libraries count on.
_UNKNOWN = set(range(435, 520)) - {436, 439, 441, 449}
_LOCKING, _SIGNALLING = (6, 7, 37, 38), (8, 15, 1024, 1026)  # Commands of fcntl.
_FILE_AND_SOCKET_CONTROLS = 0x5800, 0x6600, 0x8900, 0x9400  # Kinds of ioctl.
_NEW_USER_NAMESPACE = 0x10000000
_CAPABILITY_VERSION = 0x20080522
_INT = 0xFFFFFFFF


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
    folders += [Path(tool).parent, Path(tool).resolve().parent] if Path(tool).is_absolute() else []
    prefixes = [it.parent for it in folders if it.name in ("bin", "sbin")]
    managers = [it.parent for it in folders if it.name == "shims"]  # As of pyenv or asdf.
    homes = [os.environ.get(name) for name in ("JAVA_HOME", "GOROOT", "DOTNET_ROOT")]
    return [*_parts(*prefixes), *managers, _rustup(), *map(Path, filter(None, homes))]


def _parts(*prefixes: Path) -> Iterator[Path]:
    paths = (prefix / part for prefix in prefixes for part in _WITHIN_A_PREFIX.split())
    return filter(os.path.exists, paths)


def _rustup() -> Path:
    return Path(os.environ.get("RUSTUP_HOME") or os.path.expanduser("~/.rustup"))  # noqa: PTH111


@cache
def why_no_sandbox() -> str | None:
    """What this system lacks, if anything."""
    if sys.platform != "linux":
        return "it needs Linux"
    try:
        import landlock

        ctypes.set_errno(0)  # The library takes any old value for its own call's.
        landlock.landlock_abi_version()
    except (OSError, ValueError):
        return "it needs Landlock, which this kernel or container does not allow"
    try:
        import pyseccomp  # noqa: F401
    except (OSError, RuntimeError):
        return "it needs the library libseccomp, which is not installed"
    return None


def sandbox_notice() -> str | None:
    """The line for a system that has none."""
    return (why := why_no_sandbox()) and (
        f"There is no sandbox here, since {why}. Each bot has its own process, but nothing keeps "
        "it from your files, the network or other processes."
    )


def confine(readable: Iterable[str], writable: Iterable[str]) -> None:
    """From now on, this process and all that it starts reach only these files, and what is open."""
    from landlock import FSAccess, Ruleset

    ctypes.set_errno(0)
    rules, reading = Ruleset(), FSAccess.READ_FILE | FSAccess.READ_DIR | FSAccess.EXECUTE
    writing = FSAccess.all() & ~(FSAccess.MAKE_CHAR | FSAccess.MAKE_BLOCK)
    for paths, rights in (([*readable, f"/proc/{os.getpid()}"], reading), (writable, writing)):
        for path in paths:
            ctypes.set_errno(0)
            with suppress(OSError):  # What is not there, or not the user's, needs no rule.
                is_folder = Path(path).is_dir()
                rules.allow(path, rules=rights if is_folder else rights & FSAccess.all_file())
    ctypes.set_errno(0)
    rules.apply()
    header, none = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)()
    if ctypes.CDLL(None, use_errno=True).capset(header, none):  # Root gives up its powers.
        raise OSError(ctypes.get_errno(), "capset failed")
    _filter().load()


def _filter() -> Any:
    from pyseccomp import ALLOW, ERRNO, MASKED_EQ, NE, Arg, SyscallFilter

    calls, refuse, ignore = SyscallFilter(ALLOW), ERRNO(errno.EPERM), ERRNO(0)
    rules: list[tuple[Any, ...]] = [
        *((refuse, name) for name in _REFUSED.split()),
        *((ignore, name) for name in _IGNORED.split()),
        *((ERRNO(errno.ENOSYS), number) for number in _UNKNOWN),
        *((refuse, name, Arg(0, NE, 0)) for name in _ONLY_ON_ITSELF.split()),
        *((refuse, name, Arg(0, NE, os.getpid())) for name in ("kill", "tgkill")),
        *((refuse, "setpriority", Arg(place, NE, 0)) for place in (0, 1)),
        *((ignore, "fcntl", Arg(1, MASKED_EQ, _INT, command)) for command in _LOCKING),
        *((refuse, "fcntl", Arg(1, MASKED_EQ, _INT, command)) for command in _SIGNALLING),
        *((refuse, "ioctl", Arg(1, MASKED_EQ, 0xFF00, kind)) for kind in _FILE_AND_SOCKET_CONTROLS),
        (refuse, "socketpair", Arg(1, MASKED_EQ, 2, 2)),  # Datagrams can be sent to any address.
        (refuse, "clone", Arg(0, MASKED_EQ, _NEW_USER_NAMESPACE, _NEW_USER_NAMESPACE)),
        # Before Linux 6.2, Landlock lets a file that is opened for reading be emptied.
        (refuse, "open", Arg(1, MASKED_EQ, os.O_ACCMODE | os.O_TRUNC, os.O_TRUNC)),
        (refuse, "openat", Arg(2, MASKED_EQ, os.O_ACCMODE | os.O_TRUNC, os.O_TRUNC)),
    ]
    for rule in rules:
        calls.add_rule(*rule)
    return calls
