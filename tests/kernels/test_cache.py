"""Whatever is in the cache, the worst is that something is compiled again."""

import ast
import os
import subprocess
import sys
from pathlib import Path

import filelock
import pytest

from seqsim.kernels import cache

PROGRAM = """
from seqsim.kernels.cache import on_cache_miss
from seqsim.kernels.jit import entry, kernel

@kernel
def inner(number: int) -> int:
    return number + {added}

@entry
def outer(number: int) -> int:
    return 2 * inner(number)

misses = []
with on_cache_miss(lambda: misses.append(True)):
    print(outer(20), any(misses))
"""


def run(added=1, **environment):
    Path("program.py").write_text(PROGRAM.format(added=added))
    environment = os.environ | {cache.CACHE_VARIABLE: "cache"} | environment
    return subprocess.check_output([sys.executable, "program.py"], env=environment, text=True)


def test_code_is_kept_until_its_source_or_the_processor_changes():
    assert [run(), run(), run(added=2)] == ["42 True\n", "42 False\n", "44 True\n"]
    assert run(NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES="") == "42 True\n"
    assert len(list(Path("cache/code").iterdir())) == 2


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes()[:-9]),
        lambda path: path.write_bytes(path.read_bytes().replace(b"code", b"c0de")),
        lambda path: path.write_bytes(path.with_name("other").read_bytes()),
        lambda path: (path.unlink(), path.mkdir()),
    ],
    ids=["empty", "cut short", "changed", "another's", "a folder"],
)
def test_a_damaged_entry_is_made_again(damage, tmp_path):
    assert cache.kept(tmp_path / "other", lambda: b"other code") == b"other code"
    assert cache.kept(tmp_path / "entry", lambda: b"some machine code") == b"some machine code"
    assert cache.kept(tmp_path / "entry", pytest.fail) == b"some machine code"
    damage(tmp_path / "entry")
    assert cache.kept(tmp_path / "entry", lambda: b"again") == b"again"


def test_an_entry_that_cannot_be_written_is_still_made(tmp_path):
    (tmp_path / "file").touch()
    assert cache.kept(tmp_path / "file" / "entry", lambda: b"code") == b"code"


def test_no_lock_is_awaited_where_nothing_can_be_written(tmp_path, monkeypatch):
    """Windows gives the same error for a lock that is held and for one that is denied."""
    monkeypatch.setattr(filelock, "FileLock", lambda *_: pytest.fail("it would wait"))
    (tmp_path / "file").touch()
    assert cache.kept(tmp_path / "file" / "entry", lambda: b"code") == b"code"


@pytest.mark.parametrize("part", [cache.CODE, cache.PLUGINS])
def test_a_cache_with_a_part_that_cannot_be_written_is_replaced(part, tmp_path, monkeypatch):
    monkeypatch.setenv(cache.CACHE_VARIABLE, str(tmp_path))
    (tmp_path / part).touch()
    assert cache.cache_root.__wrapped__() != tmp_path


def test_kernels_take_constants_only_from_the_files_that_name_the_cache():
    sources = {path for pattern in cache.KERNEL_SOURCES for path in cache.PACKAGE.glob(pattern)}
    assert not sources & {cache.PACKAGE / "errors.py", cache.PACKAGE / "wording.py"}
    decorators, strays = {"kernel", "entry", "long_running", "helper"}, []
    for path in cache.PACKAGE.rglob("*.py"):
        nodes = ast.parse(path.read_bytes()).body
        outside = {
            alias.asname or alias.name
            for node in nodes
            if isinstance(node, ast.ImportFrom) and node.module.startswith("seqsim.")
            if cache.PACKAGE.parent / f"{node.module.replace('.', '/')}.py" not in sources
            for alias in node.names
        }
        for node in nodes:
            is_compiled = decorators & set(map(ast.unparse, getattr(node, "decorator_list", ())))
            is_shared = path in sources and not isinstance(node, ast.FunctionDef)
            if is_compiled or is_shared or "@record" in ast.unparse(node):
                used = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
                strays += [f"{path.name}: {name}" for name in used & outside]
    assert strays == []
