"""Confines a process for good: Landlock says which files it reaches, and seccomp does the rest."""

import ctypes
import errno
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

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
