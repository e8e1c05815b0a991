"""The manual's commands and code, run as a reader would run them, but with few games."""

import glob
import re
import shlex
from pathlib import Path

import pytest
import typer

import seqsim
import seqsim.dice
import seqsim.ten_card
from docs import reference
from seqsim.cli.command_tree import app
from seqsim.games.rulebook import editions, load_rules
from tests.support import cli

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FEW_GAMES = {"tournament": 4, "sweep": 4, "tips": 2, "match": 4, "tune": 200, "verify": 1000}

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def run_command(line):
    words = shlex.split(line, comments=True)[1:]
    words = [found for word in words for found in sorted(glob.glob(word)) or [word]]  # noqa: PTH207
    saved_as = words.pop() if words[-2:-1] == [">"] else None
    if words[0] in FEW_GAMES:
        words += ["--games", FEW_GAMES[words[0]], "--workers", 1]
    elif words[:2] == ["strategies", "check"]:
        words += ["--games", 4]
    done = cli(*(word for word in words if word != ">"))
    assert done.code == 0, (line, done.err)
    if saved_as:
        Path(saved_as).write_text(done.out, encoding="utf-8")


@each_page
def test_the_commands_and_code_run(page, monkeypatch, no_charts):
    """A Python block that starts with a file's name is saved as that file."""
    monkeypatch.setattr("sys.stdin", None)
    monkeypatch.setattr("builtins.input", lambda *_: "quit")
    for language, block in BLOCK.findall(page.read_text(encoding="utf-8")):
        if language == "sh":
            for line in block.splitlines():
                run_command(line)
        elif language == "python" and (name := re.match(r"# (\S+\.py)\n", block)):
            Path(name[1]).write_text(block, encoding="utf-8")
        elif language == "python":
            exec(compile(block, page, "exec"), {"__name__": "__main__"})


@each_page
def test_every_command_and_flag_that_is_shown_exists(page):
    text = page.read_text(encoding="utf-8")
    for name, rest in re.findall(r"(?:^|`|\$ )seqsim ([a-z]+)([^`\n]*)", text, re.MULTILINE):
        if not re.search(rf"(`|\$ |```sh\n(.*\n)*?)seqsim {name}", text):
            continue  # A sentence that starts with the project's name.
        command = typer.main.get_command(app).commands[name]
        inner = getattr(command, "commands", {}).get((rest.split() or [""])[0], command)
        flags = {"--help", *(flag for option in inner.params for flag in option.opts)}
        assert set(re.findall(r"(?<= )--[a-z-]+", rest)) <= flags


@each_page
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings
            ]


def test_the_reference_is_made_from_the_docstrings_and_has_every_public_name():
    text = reference.PAGE.read_text("utf-8")
    assert text == reference.made(), "run: make reference"
    for module in (seqsim, seqsim.dice, seqsim.ten_card):
        for name in module.__all__:
            assert re.search(rf"`(\w+\.)?{name}\b", text), name


def test_every_rules_key_is_documented():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    for edition in editions():
        for key in type(load_rules(edition)).model_fields:
            assert f"`{key}`" in text
