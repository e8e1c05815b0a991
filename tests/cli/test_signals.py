import subprocess
import sys

import pytest

COMMAND = """
import signal, sys, time, types
sys.path.insert(0, '.')
from pathlib import Path
from seqsim.cli.app import main

def ctrl_c(*_):
    signal.raise_signal(signal.SIGINT)

def work():
    for _ in range(600):
        time.sleep(0.1)
    sys.exit("Ctrl-C was lost")

def run_command():
{body}
    work()

sys.modules["seqsim.cli.command_tree"] = types.SimpleNamespace(run_command=run_command)
main()
"""
IN_A_FINALIZER = """
    type("Doomed", (), {"__del__": ctrl_c})()
"""
SWALLOWED = """
    try:
        ctrl_c()
    except BaseException:
        pass
"""
WRAPPED = """
    try:
        ctrl_c()
    except BaseException as error:
        raise ImportError from error
"""
IN_AN_IMPORT = """
    Path("library.py").write_text("import __main__; __main__.ctrl_c(); print('whole')")
    import library
"""
IN_AN_ENDLESS_IMPORT = """
    Path("library.py").write_text("import __main__; __main__.ctrl_c(); __main__.work()")
    import library
"""
IN_POLARS = """
    import polars
    polars.DataFrame().pipe(lambda _: (ctrl_c(), print("whole")))
"""
TWICE = """
    try:
        ctrl_c()
    finally:
        ctrl_c()
        time.sleep(0.2)
        print("whole")
"""


@pytest.mark.parametrize(
    "body",
    [
        pytest.param(IN_A_FINALIZER, id="in a finalizer"),
        pytest.param(SWALLOWED, id="swallowed"),
        pytest.param(WRAPPED, id="wrapped"),
        pytest.param(IN_AN_IMPORT, id="in an import"),
        pytest.param(IN_AN_ENDLESS_IMPORT, id="in an endless import"),
        pytest.param(IN_POLARS, id="in Polars"),
        pytest.param(TWICE, id="twice"),
    ],
)
def test_ctrl_c_at_an_awkward_moment_still_ends_the_command_quietly(body):
    command = [sys.executable, "-c", COMMAND.format(body=body)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (130, "")
    assert done.stdout == ("whole\n" if "whole" in body else "")
