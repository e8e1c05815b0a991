"""Output that is closed, cut short, narrow or not Unicode, and one style of error."""

import os
import subprocess

import pytest

from tests.support import SEQSIM, assert_refused, cli


def test_output_is_utf_8_whatever_the_locale():
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run([*SEQSIM, "odds", "7♥>=1"], env=ascii_only, capture_output=True)
    assert (done.returncode, "–" in done.stdout.decode()) == (0, True)


@pytest.mark.skipif(os.name == "nt", reason="It needs a POSIX shell.")
@pytest.mark.parametrize("ending", ["rules >&-", "rules classic >&- 2>&-", "--version | true"])
def test_output_that_nobody_reads_ends_quietly(ending):
    done = subprocess.run(["sh", "-c", f'"$@" {ending}', "sh", *SEQSIM], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize("typed", ["rules --jsno", "rulez", "match greedy", "verify --players x"])
def test_a_mistyped_command_is_refused_like_any_bad_input(typed):
    outcome = cli(*typed.split())
    assert_refused(outcome, "--help")
    assert outcome.err.startswith("Error: ")


@pytest.mark.parametrize("command", ["", "rules", "strategies", "strategies new"])
def test_help_is_a_plain_flag(command):
    outcome = cli(*command.split(), "--help")
    assert "--help" in outcome.out
    assert "<bool>" not in outcome.out


def test_piped_output_fits_80_columns(monkeypatch):
    monkeypatch.delenv("COLUMNS", raising=False)
    assert max(map(len, cli("rules").out.splitlines())) <= 80
