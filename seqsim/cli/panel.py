"""Declares a command: its place in the help, its examples and the options that it shares."""

from collections.abc import Callable
from inspect import Parameter, Signature, signature
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

from seqsim.cli.options import Group


def _plain_switches(parameters: list[Any]) -> list[Any]:
    """Typer would show each switch as taking a <bool>."""
    for parameter in parameters:
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    return parameters


class PlainCommand(TyperCommand):
    """A command whose switches are shown as taking no value."""

    def get_params(self, ctx: Any) -> list[Any]:
        return _plain_switches(super().get_params(ctx))


class PlainGroup(TyperGroup):
    """The same for a group of commands."""

    def get_params(self, ctx: Any) -> list[Any]:
        return _plain_switches(super().get_params(ctx))


class Panel:
    """The commands under one heading of `seqsim --help`."""

    def __init__(self, title: str) -> None:
        self.title, self.app = title, typer.Typer()

    def command(self, *lines: str, shared: Group | None = None) -> Callable[[Any], object]:
        """Adds a command with these examples. Its `**shared` receives the `shared` options."""

        def add(function: Any) -> object:
            if shared:
                *own, _ = signature(function).parameters.values()
                added = (
                    Parameter(name, Parameter.KEYWORD_ONLY, annotation=kind, default=default)
                    for name, (kind, default) in shared.items()
                )
                function.__signature__ = Signature([*own, *added])
            return self.app.command(
                cls=PlainCommand, epilog=examples(*lines), rich_help_panel=self.title
            )(function)

        return add


def examples(*commands: str) -> str:
    """The end of a command's help."""
    return "Examples:\n\n" + "\n".join(f"  {command}" for command in commands)
