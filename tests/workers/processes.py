"""Real processes for tests: started in a session of their own, so that strays can be found."""

import os
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import polars as pl
import psutil

PATIENCE = 240

# While the file that PULSE names exists, this bot is slow, and lengthens the file as it plays.
# It then also makes a temporary folder and a process, and clears up neither.
PACED_BOT = """
import os, random, subprocess, tempfile, time
from pathlib import Path
from seqsim import gain, strategy
from tastes import TASTES

PULSE = Path(os.environ.get("PULSE", "no-pulse"))
NOISE = float(Path("noise.txt").read_text())
print("paced is loaded")
if PULSE.exists():
    LITTER = tempfile.mkdtemp(), subprocess.Popen(["sleep", "600"])

@strategy(compiled=False)
def paced(view, move, care: float = 1.0):
    luck = random.random()
    if luck < 0.02 and PULSE.exists():
        with PULSE.open("r+b") as pulse:
            pulse.seek(0, os.SEEK_END)
            pulse.write(b".")
        time.sleep(0.02)
    return care * gain(view, move) + NOISE * luck * next(iter(TASTES)).count("e")
"""


def paced_field(folder):
    """Two entrants whose games depend on a module, a data file, `random` and the hash seed."""
    folder.mkdir()
    (folder / "bot.py").write_text(PACED_BOT)
    (folder / "tastes.py").write_text("TASTES = {'edge' * n for n in range(1, 30)}")
    (folder / "noise.txt").write_text("0.5")
    return [f"calm={folder}", f"rash={folder}:care=0.1"]


def until(condition):
    """Waits for a condition, and gives its value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


def until_played(pulse, beats):
    """Waits until the paced bots have played on for so long."""
    goal = pulse.stat().st_size + beats
    until(lambda: pulse.stat().st_size >= goal)


def is_running(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


def stored(run):
    """A run's rows. Each file is read in one go, since a run in progress replaces them."""
    return pl.concat(pl.read_parquet(path.read_bytes()) for path in files_of(run))


def files_of(run):
    return sorted(Path(run).glob("games/[!.]*.parquet"))


class Session:
    """A command with everything that it starts. None of it outlasts the `with` block."""

    def __init__(self, *command, env=None, **options):
        self.process = subprocess.Popen(
            [str(word) for word in command],
            env=os.environ | {key: str(value) for key, value in (env or {}).items()},
            start_new_session=True,
            text=True,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options,
        )
        self.pid = self.process.pid
        self._sessions = {self.pid}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        self.process.communicate()

    def members(self):
        """Those of its session, and of any other that one of them has been seen to start."""
        found = []
        for pid in psutil.pids():
            with suppress(OSError, psutil.Error):
                if os.getsid(psutil.Process(pid).ppid() or 1) in self._sessions:
                    self._sessions.add(os.getsid(pid))
                if os.getsid(pid) in self._sessions and is_running(pid):
                    found.append(psutil.Process(pid))
        return found

    def players(self):
        """The processes that play games."""
        found = []
        for each in self.members():
            with suppress(psutil.Error):
                found += [each] * ("seqsim.workers.child" in " ".join(each.cmdline()))
        return found

    def kill(self):
        for each in self.members():
            with suppress(psutil.Error):
                each.kill()

    def ending(self):
        """Its exit code and standard error, once all of it has ended without a fuss."""
        self.members()
        out, err = self.process.communicate(timeout=PATIENCE)
        until(lambda: not self.members())
        for fuss in ("Traceback", "Warning", "leaked"):
            assert fuss not in out + err, err
        return self.process.returncode, err
