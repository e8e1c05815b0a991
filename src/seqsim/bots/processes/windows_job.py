"""Windows' way to end processes together, even when the process that started them is killed."""

import ctypes
import sys
from ctypes.wintypes import DWORD, HANDLE

assert sys.platform == "win32"

_EXTENDED_LIMITS = 9
_NO_DIALOG_AT_A_CRASH = 0x400  # It would keep the process waiting, and pass a crash off as a hang.
_KILL_ON_CLOSE = 0x2000

_system = ctypes.WinDLL("kernel32", use_last_error=True)
_system.CreateJobObjectW.restype = HANDLE


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION on 64 bits, of which only the flags are used."""

    _fields_ = (("times", ctypes.c_int64 * 2), ("flags", DWORD), ("rest", ctypes.c_byte * 124))


class WindowsJob:
    """Its processes, and all that they start, last only while this process holds it."""

    def __init__(self) -> None:
        self._handle = HANDLE(_system.CreateJobObjectW(None, None))
        limits = _Limits(flags=_KILL_ON_CLOSE | _NO_DIALOG_AT_A_CRASH)
        if not _system.SetInformationJobObject(
            self._handle, _EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits)
        ):
            raise ctypes.WinError(ctypes.get_last_error())

    def admit(self, process: int) -> None:
        """Adds a process by its handle. A refusal is no reason to stop playing."""
        _system.AssignProcessToJobObject(self._handle, HANDLE(process))

    def end(self) -> None:
        """Kills all its processes."""
        handle, self._handle = self._handle, HANDLE()
        _system.CloseHandle(handle)
