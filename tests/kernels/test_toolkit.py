"""Each thing that the toolkit asks of Numba's internals, and of the processor."""

import random
from typing import NamedTuple

import numba
import numpy as np
import pytest

from seqsim.kernels.instructions import _nth_bit_by_loop, assume, call_at, either, nth_bit, rarely
from seqsim.kernels.jit import Kernel, entry, kernel
from seqsim.kernels.linking import UNKNOWN_KERNELS
from seqsim.kernels.records import Array, Record, Shape, array, record


class Pair(NamedTuple):
    first: int
    second: int


@record
class Sample(Record):
    size: Shape
    flag: bool
    share: float
    small: Array[int] = array(np.uint8, 2, 3)
    unused: Array[int] = array(np.int64, 200)
    lanes: Array[int] = array(np.int64, 3, 2)


@entry
def find_bit(bits: int, index: int) -> int:
    return nth_bit(bits, index)


@entry
def mix(sample: Sample) -> int:
    sample.flag, sample.share = not sample.flag, sample.share / 2
    sample.lanes[2] += sample.lanes[0] - sample.lanes[1]
    sample.small[1, 2] += 1
    return sample.small[0, 1] - sample.small[1, 2]


@entry
def size_of(sample: Sample) -> int:
    return sample.size


@kernel
def difference(pair: Pair, times: int) -> int:
    if rarely(times < 0):
        raise ValueError("times must not be negative")
    assume(times >= 0)
    return either(pair.first > pair.second, pair.first - pair.second, 0) * times


@kernel
def doubled(number: int) -> int:
    return 2 * number


@entry
def by_address(number: int) -> int:
    return call_at(doubled, (number,))


@entry
def with_floats(first: float, times: float) -> int:
    return difference(times=times, pair=Pair(first, 1))


@pytest.mark.parametrize("find", [find_bit, Kernel(_nth_bit_by_loop)], ids=["fastest", "portable"])
def test_the_nth_bit_on_any_processor(find):
    generator = random.Random(0)
    for _ in range(300):
        places = sorted(generator.sample(range(64), generator.randint(1, 64)))
        bits = int.from_bytes(sum(1 << each for each in places).to_bytes(8), signed=True)
        assert [find(bits, index) for index in range(len(places))] == places


def test_fields_read_alike_in_python_and_in_kernels():
    sample = Sample(share=0.5)
    sample.small[:] = [[0, 7, 0], [0, 0, 199]]
    sample.lanes[:] = [[10, -1], [3, 2**40], [100, 0]]
    assert mix(sample) == 7 - 200
    assert (sample.flag, sample.share) == (True, 0.25)
    assert sample.lanes[2].tolist() == [107, -1 - 2**40]


def test_a_span_is_the_lines_of_the_cache_that_are_in_use():
    used = {"small": np.s_[:1], "unused": np.s_[100:101], "lanes": np.s_[1:]}
    assert Sample.spans_in_use("flag", used) == [(0, 64), (832, 64), (1664, 64)]
    assert Sample.spans_in_use("unused", used) == [(832, 64), (1664, 64)]


def test_a_shape_is_compiled_in_only_where_it_is_asked_for():
    sample = Sample(size=3)
    assert (size_of.for_shape({"size": 5}).call(sample), size_of(sample)) == (5, 3)


def test_a_kernel_stands_for_its_address():
    assert by_address(21) == 42
    assert by_address.for_shape({}).symbols == {by_address.symbol, doubled.symbol}


@pytest.mark.parametrize("call", [with_floats, lambda first, times: difference((first, 1), times)])
def test_a_whole_number_may_be_a_float_but_not_have_a_fraction(call):
    assert call(4.0, 2.0) == 6
    for arguments in [(4.5, 2), (4, 2.5), (np.float32(4.5), 2)]:
        with pytest.raises(ValueError, match="whole number"):
            call(*arguments)
    with pytest.raises(ValueError, match="must not be negative"):
        call(4, -1)


def test_code_that_numba_compiles_by_itself_can_call_kernels():
    own = numba.njit(lambda number: doubled(number) + doubled(1))
    assert own(20) == 42
    assert UNKNOWN_KERNELS in own.inspect_llvm(own.signatures[0])
