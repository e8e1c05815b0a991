"""Records: blocks of memory whose fields read the same in Python and in compiled code."""

import ctypes
import inspect
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, ClassVar, Protocol, TypeVar

import numpy as np

Item_co = TypeVar("Item_co", covariant=True)
# A number that is used as an index. Numba tests every signed index for a count from the end.
Index = Annotated[int, "never negative"]
_SCALARS: dict[Any, Any] = {
    int: ctypes.c_int64,
    Index: ctypes.c_uint32,
    float: ctypes.c_double,
    bool: ctypes.c_bool,
}


class Array(Protocol[Item_co]):
    """A fixed-size array inside a record. Python sees a NumPy array."""

    def __getitem__(self, index: int | tuple[int, ...]) -> Item_co: ...
    def __setitem__(self, index: Any, value: Any) -> None: ...
    def __iter__(self) -> Iterator[Item_co]: ...


@dataclass(frozen=True)
class _ArrayField:
    dtype: type[np.generic]
    shape: tuple[int, ...]


def array(dtype: type[np.generic], *shape: int) -> Any:
    """Declares an array field of a record."""
    return _ArrayField(dtype, shape)


class Record(ctypes.Structure):
    """Base of all records. One that extends another can be passed wherever that one is wanted."""

    layout_fields: ClassVar[dict[str, tuple[np.dtype[Any], int]]] = {}

    @property
    def data(self) -> "Record":
        """The record's bytes, where Numba looks for them."""
        return self

    @classmethod
    def offset_of(cls, field: str) -> int:
        """How many bytes come before a field."""
        return cls.layout_fields[field][1]


AnyRecord = TypeVar("AnyRecord", bound=Record)


def record(cls: type[AnyRecord]) -> type[AnyRecord]:
    """Lays out a class's annotated fields in memory, in order, after those of its base."""
    dtypes = {}
    stored = []
    for name, annotation in inspect.get_annotations(cls).items():
        field = cls.__dict__.get(name)
        if isinstance(field, _ArrayField):
            dtypes[name] = np.dtype((field.dtype, field.shape))
            item: Any = np.ctypeslib.as_ctypes_type(np.dtype(field.dtype).str)
            stored.append((f"_{name}", item * int(np.prod(field.shape))))
            _expose_array(cls, name, field)
        else:
            dtypes[name] = np.dtype(_SCALARS[annotation])
            stored.append((name, _SCALARS[annotation]))
    cls._fields_ = stored
    offsets = [getattr(cls, name).offset for name, _ in stored]
    own_fields = zip(dtypes, zip(dtypes.values(), offsets, strict=True), strict=True)
    cls.layout_fields = {**cls.layout_fields, **dict(own_fields)}
    return cls


def _expose_array(cls: type[Record], name: str, field: _ArrayField) -> None:
    def as_numpy(self: Record) -> Any:
        return np.frombuffer(getattr(self, f"_{name}"), field.dtype).reshape(field.shape)

    view = cached_property(as_numpy)
    view.__set_name__(cls, name)
    setattr(cls, name, view)
