"""Opaque handles: what a strategy holds in place of the game's state."""

import zlib
from typing import Any, ClassVar


class Handle:
    """The address of a record, with no way to read it but through helpers."""

    # Each kind keeps its address under a name of its own, so no helper takes another game's view.
    _address_names: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        # Short, since it is hashed anew in every call from Python.
        own_name = f"_{zlib.crc32(f'{cls.__module__}.{cls.__name__}'.encode()):x}"
        cls._address_names = (own_name, *cls._address_names)

    def __init__(self, address: int, owner: Any = None) -> None:
        for name in self._address_names:
            setattr(self, name, address)
        self._owner = owner  # Keeps the memory alive.

    def __reduce__(self) -> Any:
        raise TypeError("a view cannot be copied or saved; use imagine() to look ahead")

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: read it with seqsim's helpers>"


def owner_of(handle: Handle) -> Any:
    """The Python object that a handle's record belongs to."""
    return handle._owner
