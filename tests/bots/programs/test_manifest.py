from pathlib import Path

import pytest

from seqsim.bots.definition import LoadError
from seqsim.bots.programs.manifest import read_program

CLEAN = """\
command = ["node", "my bot.js"]
build = ["npx", "tsc"]
game = "dice"
description = "Café au lait."

[parameters]
depth = 2
greed = 0.5
mood = "calm"
bold = true
"""


def read(content):
    Path("bot.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_program(Path.cwd())


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace('"dice"', "“Dice”").replace("command", "Command"),
        CLEAN.replace('["node", "my bot.js"]', '''"node 'my bot.js'"'''),
    ],
)
def test_it_is_read_however_it_was_saved(content):
    program = read(content)
    assert (program.command, program.build) == (("node", "my bot.js"), ("npx", "tsc"))
    definition = program.definition
    assert (definition.game, definition.description) == ("dice", "Café au lait.")
    assert definition.parameters == {"depth": 2, "greed": 0.5, "mood": "calm", "bold": True}


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "It has no command"),
        ("command = []", "It has no command"),
        ("command = ['']", "It has no command"),
        ("command = node bot.js", "The line is 'command = node bot.js'"),
        ("command = ['node', 3]", "command must be a list of words"),
        ("command = 3", "command must be a list of words"),
        ('command = "node \'bot.js"', "command must be a list of words"),
        ("comand = ['node']", "Did you mean 'command'?"),
        ("command = ['a']\nCOMMAND = ['b']", "command is given twice"),
        ("command = ['a']\nbuild = 'make && make test'", "not run by a shell, so &&"),
        ("command = ['a']\ngame = 'dise'", "Did you mean 'dice'?"),
        ("command = ['a']\ngame = 1", "game must be text"),
        ("command = ['a']\nparameters = ['depth']", "Write [parameters]"),
        ("command = ['a']\n[parameters]\nbuild = 'make'", "Move it above"),
        ("command = ['a']\n[parameters]\nmax-depth = 1", "Use letters, digits and _"),
        ("command = ['a']\n[parameters]\ndepth = [1]", "default of depth must be"),
        ("command = ['a']\n[parameters]\ndepth = nan", "default of depth must be"),
    ],
)
def test_a_mistake_is_named(content, words):
    with pytest.raises(LoadError, match=r"^bot\.toml: ") as refusal:
        read(content)
    assert words in str(refusal.value)
