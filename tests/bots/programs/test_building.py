import json
import os
from pathlib import Path

import pytest

from seqsim.bots.definition import LoadError, WillNotLoadError
from seqsim.bots.limits import Limits
from seqsim.bots.programs import building
from seqsim.bots.programs.manifest import read_program
from tests.programs import PYTHON, program
from tests.support import cli, planned_run


def with_build(code, **options):
    return program("bot", toml=f"build = {json.dumps([*PYTHON, '-c', code])}", **options)


def test_it_runs_once_off_the_clock_and_not_in_the_users_folder(tmp_path):
    count = tmp_path / "count"
    build = f"import time; time.sleep(1); open({str(count)!r}, 'a').write('.'); open('made', 'w')"
    entrant = with_build(build, above="open('made')")
    options = ("--games", 20, "--workers", 2, "--time-limit", 0.5, "--out", "run")
    assert cli("tournament", entrant, "random", *options).code == 0
    assert count.read_text() == "."
    assert sorted(path.name for path in Path("bot").iterdir()) == ["bot.toml", "main.py"]
    assert not list(Path("run").rglob("made"))


def test_a_damaged_build_is_made_again(monkeypatch, tmp_path):
    monkeypatch.setattr(building, "cache_root", lambda: tmp_path)
    bot = read_program(Path(with_build("open('made', 'w')")).resolve())
    made = building.built(bot, Limits()) / "made"
    made.unlink()
    assert building.built(bot, Limits()) == made.parent
    assert made.exists()


def test_a_failure_is_shown_from_both_ends(pool):
    entrant = with_build("print(*range(100), sep='\\n', flush=True); raise SystemExit('no luck')")
    with pytest.raises(WillNotLoadError) as refusal:
        planned_run(pool, entrant, "random")
    head, *lines = str(refusal.value).split("\n  ")
    assert head.startswith("bot/ will not load: its build failed (exit code 1): ")
    assert (lines[0], lines[12], lines[-1], len(lines)) == ("0", "…", "no luck", 25)


def test_it_has_a_limit(monkeypatch, tmp_path):
    monkeypatch.setattr(building, "cache_root", lambda: tmp_path)
    monkeypatch.setattr(building, "BUILD_SECONDS", 0.1)
    with pytest.raises(LoadError, match=r"its build ran past 0\.1 s"):
        building.built(
            read_program(Path(with_build("import time; time.sleep(600)")).resolve()), Limits()
        )


def test_a_build_is_in_the_sandbox(guarded, tmp_path):
    entrant = with_build(f"open({str(tmp_path / 'planted')!r}, 'w')")
    with pytest.raises(WillNotLoadError, match=r"(?s)PermissionError.*--trust"):
        planned_run(guarded, entrant)
    assert not (tmp_path / "planted").exists()


def test_another_compiler_builds_again(monkeypatch, tmp_path):
    monkeypatch.setattr(building, "cache_root", lambda: tmp_path)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}:{os.environ['PATH']}")
    (compiler := tmp_path / "bin/compiler").parent.mkdir()
    bot = read_program(Path(program("bot", toml="build = ['compiler']")).resolve())
    for version in (17, 21):
        compiler.write_text(f"#!/bin/sh\necho {version} > made")
        compiler.chmod(0o755)
        os.utime(compiler, (version, version))
        assert int((building.built(bot, Limits(trust=True)) / "made").read_text()) == version
