import random
from pathlib import Path

import pytest

from seqsim.kernels import cache
from seqsim.kernels.bits import _nth_bit_by_loop, nth_bit
from seqsim.kernels.jit import Kernel


def find_bit(bits: int, index: int) -> int:
    return nth_bit(bits, index)


@pytest.mark.parametrize("function", [find_bit, _nth_bit_by_loop], ids=["fastest", "portable"])
def test_the_nth_bit_on_any_processor(function, tmp_path):
    compiled, generator = Kernel(function, tmp_path), random.Random(0)
    for _ in range(300):
        places = sorted(generator.sample(range(64), generator.randint(1, 64)))
        bits = int.from_bytes(sum(1 << each for each in places).to_bytes(8), signed=True)
        assert [compiled(bits, index) for index in range(len(places))] == places


@pytest.mark.parametrize(
    "statement",
    [
        "from seqsim.parts.callee import f",
        "from seqsim.parts import callee",
        "from seqsim.parts import other, callee as c",
        "from seqsim.parts import (\n    other,  # One.\n    callee,\n)",
    ],
)
def test_a_change_to_a_callee_moves_the_callers_cache(statement, monkeypatch):
    parts = Path("seqsim/parts")
    parts.mkdir(parents=True)
    (parts / "caller.py").write_text(f"{statement}\n")
    monkeypatch.setattr(cache, "_PACKAGE_PARENT", Path.cwd())
    folders = []
    for changed in ("callee", "other", "stranger", "callee", "stranger"):
        for name in ("callee", "other", "stranger"):
            (parts / f"{name}.py").touch()
        (parts / f"{changed}.py").write_text(f"x = {len(folders)}")
        cache._source.cache_clear()
        cache._imports.cache_clear()
        folders.append(cache.code_folder("seqsim.parts.caller"))
    assert folders[2] != folders[3] == folders[4]
