"""Programs for tests, in a Python that starts quickly and buffers its output."""

import json
import sys
import textwrap
from pathlib import Path

PYTHON = [sys.executable, "-I", "-S"]
LOOP = """\
import json, os, sys, time
def say(answer): print(json.dumps(answer), flush=True)
{above}
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        hello, parameters = message, message["parameters"]
        say({{"ready": True}})
        continue
    id, seed, view, moves = (message[key] for key in ("id", "seed", "view", "moves"))
    move = 0
{body}
    say({{"id": id, "move": move}})
"""


def program(folder, body="", above="", toml=""):
    """Writes a program whose `body` runs in each turn and may set `move`, and gives its entrant."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    body = textwrap.indent(textwrap.dedent(body).strip(), "    ")
    (folder / "main.py").write_text(LOOP.format(above=textwrap.dedent(above), body=body))
    (folder / "bot.toml").write_text(f"command = {json.dumps([*PYTHON, 'main.py'])}\n{toml}")
    return f"{folder}/"
