"""Keeps a worker's file descriptors usable after a plug-in has closed or replaced some."""

import os
import stat

from seqsim.plugins.isolation.settings import Setting

_STANDARD = range(3)
_SEARCHED = range(3, 1024)
_LOST_LINK_CODE = 74  # EX_IOERR


def descriptors() -> Setting:
    """The descriptors as they are now. A plug-in gets none of its own: they are only mended."""
    links = {number: found for number in _SEARCHED if (found := _socket_at(number))}
    nowhere = os.stat(os.devnull)  # noqa: PTH116

    def mend() -> None:
        # No answer can reach the parent now, and to die later would be to blame someone else.
        if any(_socket_at(number) != found for number, found in links.items()):
            os._exit(_LOST_LINK_CODE)
        for number in _STANDARD:
            if not ((status := _status(number)) and os.path.samestat(status, nowhere)):
                _lead_nowhere(number)

    return Setting(mend, lambda *_: None, ((os, "close"), (os, "closerange"), (os, "dup2")))


def _lead_nowhere(number: int) -> None:
    opened = os.open(os.devnull, os.O_RDWR)
    if opened != number:
        os.dup2(opened, number)
        os.close(opened)


def _socket_at(number: int) -> int | None:
    status = _status(number)
    return status.st_ino if status and stat.S_ISSOCK(status.st_mode) else None


def _status(number: int) -> os.stat_result | None:
    try:
        return os.fstat(number)
    except OSError:
        return None
