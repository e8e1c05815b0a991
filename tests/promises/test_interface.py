"""Public names, signatures, commands and flags change only on purpose: see `interface.txt`."""

import inspect
import re
from pathlib import Path

import typer

import seqsim
import seqsim.dice
import seqsim.rl
import seqsim.ten_card
from seqsim.cli.command_tree import app

PROMISED = Path(__file__).with_name("interface.txt")


def signature_lines(name, function):
    """A line for each argument, so that a new one is an addition and no change."""
    yield name
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        where = "keyword" if each.kind >= each.KEYWORD_ONLY else place
        default = "" if each.default is each.empty else f" = {each.default!r}"
        yield f"{name}: {where} {each.name}{default}"


def python_lines(module):
    for short_name in module.__all__:
        name, value = f"{module.__name__}.{short_name}", getattr(module, short_name)
        if isinstance(value, int):
            yield f"{name} = {value}"
        elif inspect.isclass(value):
            yield from class_lines(name, value)
        elif callable(value):
            yield from signature_lines(name, value)
        else:
            yield name


def class_lines(name, cls):
    yield " ".join([name, *getattr(cls, "_fields", ())])
    if cls is seqsim.Position:
        yield from signature_lines(f"{name}()", cls)
    if cls in (seqsim.Position, seqsim.Run):
        for member, value in inspect.getmembers(cls):
            if not member.startswith("_"):
                yield from (
                    signature_lines(f"{name}.{member}", value)
                    if callable(value)
                    else [f"{name}.{member}"]
                )


def command_lines(name, command):
    yield name
    for each in command.params:
        if "completion" in each.name:  # Typer's own.
            continue
        for flag in each.opts if each.opts[0].startswith("-") else ["ARGUMENT"]:
            yield f"{name} {flag}" + ("" if each.default in (None, False) else f" = {each.default}")
    for inner_name, inner in getattr(command, "commands", {}).items():
        yield from command_lines(f"{name} {inner_name}", inner)


def interface():
    modules = seqsim, seqsim.dice, seqsim.rl, seqsim.ten_card
    lines = [line for module in modules for line in python_lines(module)]
    return lines + list(command_lines("$ seqsim", typer.main.get_command(app)))


def test_the_interface_is_as_listed():
    """Bring the list up to date. A line that goes needs an upgrade step in CHANGELOG.md."""
    assert set(interface()) == set(PROMISED.read_text().splitlines())


def test_bundled_strategies_use_only_the_public_api():
    for path in (Path(__file__).parents[2] / "strategies").rglob("*.py"):
        imported = set(
            re.findall(r"^(?:from|import) (seqsim\S*)", path.read_text("utf-8"), re.MULTILINE)
        )
        assert imported <= {"seqsim", "seqsim.dice", "seqsim.ten_card"}, path
