"""Records, whose fields read the same in Python and in kernels, and handles that hide them."""

import ctypes
import inspect
import zlib
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from operator import attrgetter
from typing import Annotated, Any, ClassVar, NamedTuple, Protocol, Self, TypeVar

import numpy as np

Item_co = TypeVar("Item_co", covariant=True)

# A number that never changes once a table is set up, and is never negative.
Constant = Annotated[int, "constant"]
# One that can also be compiled in, which gives code that is only for tables with that value.
Shape = Annotated[int, "shape"]

_SCALARS: dict[Any, Any] = {
    int: np.int64,
    Constant: np.int64,
    Shape: np.int64,
    float: np.float64,
    bool: np.bool_,
}
CACHE_LINE = 64  # Bytes.
_WORTH_ALIGNING = 512
_GAP_WORTH_SKIPPING = 128  # Bytes. A shorter one is copied sooner than it is stepped over.


class Array(Protocol[Item_co]):
    """A fixed-size array inside a record. Python sees a NumPy array.

    In a kernel, an index is neither checked nor counted from the end, and a whole number of any
    width reads as an `int`.
    """

    def __getitem__(self, index: int | tuple[int, ...]) -> Item_co: ...
    def __setitem__(self, index: Any, value: Any) -> None: ...
    def __iter__(self) -> Iterator[Item_co]: ...


class Field(NamedTuple):
    """Where a field of a record is, and what it holds."""

    name: str
    dtype: np.dtype[Any]  # With a shape, if it is an array.
    offset: int
    is_constant: bool
    is_shape: bool


def array(dtype: type[np.generic], *shape: int) -> Any:
    """Declares an array field of a record."""
    return np.dtype((dtype, shape))


class Record(ctypes.Structure):
    """Base of all records. One that extends another can be passed wherever that one is wanted."""

    fields: ClassVar[dict[str, Field]] = {}

    def __new__(cls, *_values: Any, **_named: Any) -> Self:
        """Every record is an item of a ctypes array, which owns its memory."""
        item: Self = (cls * 1)()[0]
        return item

    @cached_property
    def address(self) -> int:
        """Where the record is in memory."""
        return ctypes.addressof(self)

    @classmethod
    def spans_in_use(cls, first_field: str, used: Mapping[str, Any]) -> list[tuple[int, int]]:
        """The start and size of each stretch of bytes in use, from a field on.

        They are whole lines of the cache, which are the quickest to copy, so that field starts one.
        `used` has an index, as NumPy takes it, for each array that is only partly in use.
        """
        marks = np.zeros(ctypes.sizeof(cls), np.bool_)
        for name, dtype, offset, *_ in cls.fields.values():
            field_marks = marks[offset : offset + dtype.itemsize].reshape(*dtype.shape, -1)
            field_marks[used.get(name, ...)] = offset >= cls.fields[first_field].offset
        lines = np.flatnonzero(marks.reshape(-1, CACHE_LINE).any(axis=1)) * CACHE_LINE
        stretches = np.split(lines, np.flatnonzero(np.diff(lines) > _GAP_WORTH_SKIPPING) + 1)
        return [(int(each[0]), int(each[-1] - each[0]) + CACHE_LINE) for each in stretches]


class Lookup(Record):
    """Base of the records that Python fills in and kernels only read."""


AnyRecord = TypeVar("AnyRecord", bound=Record)


def record(cls: type[AnyRecord]) -> type[AnyRecord]:
    """Lays out a class's annotated fields in memory, in order, after those of its base.

    A large array starts a line of the cache. The whole is an odd number of lines, so that the same
    field of many records does not fall into one set of the cache.
    """
    annotations = inspect.get_annotations(cls)
    dtypes = {
        name: np.dtype(_SCALARS.get(it) or vars(cls)[name]) for name, it in annotations.items()
    }
    stored = {name: f"_{name}" if dtype.shape else name for name, dtype in dtypes.items()}
    fields: list[tuple[str, Any]] = []
    end = ctypes.sizeof(cls.__bases__[0])
    for name, dtype in dtypes.items():
        gap = -end % (CACHE_LINE if dtype.itemsize >= _WORTH_ALIGNING else dtype.alignment)
        fields += [("_gap", ctypes.c_char * gap)] * (gap >= dtype.alignment)
        fields.append((stored[name], np.ctypeslib.as_ctypes_type(dtype)))
        end += gap + dtype.itemsize
    cls._fields_ = [*fields, ("_gap", ctypes.c_char * ((CACHE_LINE - end) % (2 * CACHE_LINE)))]
    cls.fields = dict(cls.fields)
    for name, dtype in dtypes.items():
        is_constant = annotations[name] in (Constant, Shape) or issubclass(cls, Lookup)
        offset = getattr(cls, stored[name]).offset
        cls.fields[name] = Field(name, dtype, offset, is_constant, annotations[name] == Shape)
        if dtype.shape:
            _expose_array(cls, name, dtype)
    return cls


def aligned(kind: type[AnyRecord]) -> AnyRecord:
    """A record that starts a line of the cache, so that no vector in it straddles two."""
    item: AnyRecord = all_aligned(kind, 1)[0]
    return item


def all_aligned(kind: type[AnyRecord], count: int) -> "ctypes.Array[AnyRecord]":
    """So many of those. The system does the zeroing, so room that is never used costs nothing."""
    room = np.zeros(count * ctypes.sizeof(kind) + CACHE_LINE, np.uint8)
    return (kind * count).from_buffer(room.data, -room.ctypes.data % CACHE_LINE)


def _expose_array(cls: type[Record], name: str, dtype: np.dtype[Any]) -> None:
    def as_numpy(self: Record) -> Any:
        # Python cannot free a cycle that passes through NumPy, so this must not hold the record.
        memory: Any = self._b_base_ or (cls * 1).from_address(self.address)
        start = self.address - ctypes.addressof(memory) + cls.fields[name].offset
        return np.frombuffer(memory, dtype, 1, start)[0]

    view = cached_property(as_numpy)
    view.__set_name__(cls, name)
    setattr(cls, name, view)


class Handle:
    """The address of a record, with no way to read it but through helpers."""

    __slots__ = ("__dict__", "__weakref__", "_address")
    # Each kind has a name of its own for the address, so no helper takes another game's view.
    _address_name: ClassVar[str]

    def __init_subclass__(cls) -> None:
        cls._address_name = f"_{zlib.crc32(f'{cls.__module__}.{cls.__name__}'.encode()):x}"
        setattr(cls, cls._address_name, vars(Handle)["_address"])

    def __init__(self, address: int, owner: Any = None) -> None:
        self._address = address
        self._owner = owner  # Keeps the memory alive.

    def __reduce__(self) -> Any:
        raise TypeError("a view cannot be copied or saved; use imagine() to look ahead")

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: read it with seqsim's helpers>"


address_in: Callable[[Handle], int] = attrgetter("_address")


def owner_of(handle: Handle) -> Any:
    """The Python object that a handle's record belongs to."""
    return handle._owner
