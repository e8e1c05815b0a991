"""Each command's function takes its options, checks them, and gives a result like the others."""

import inspect
import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest
import typer
from matplotlib.figure import Figure

import seqsim
from seqsim import InputError
from seqsim.cli.command_tree import app
from seqsim.plans.options import parse_count
from seqsim.studies.arguments import searched_list, varied_list
from tests.shared_pool import on_pool
from tests.support import bot

# By command: its function, and a small call of that.
CALLS = {
    "match": (seqsim.play_match, {"a": {"<i>": "greedy"}, "b": "random", "games": 100}),
    "sweep": (seqsim.play_sweep, {"entrants": "greedy", "vary": {"hand": [3, 5]}, "games": 10}),
    "tips": (seqsim.measure_tips, {"games": 2}),
    "tune": (seqsim.tune_strategy, {"entrant": "line-value", "games": 200}),
    "strategies check": (seqsim.check_strategies, {"entrants": ["greedy"], "games": 10}),
    "verify": (seqsim.verify_claims, {"games": 1000, "rules": "ten-card"}),
    "odds": (seqsim.odds_of, {"games": 10}),
}
NEVER_RIGHT = [-2.5, object(), b"x", [[None]], np.array([1, 2]), {"x": object()}]


def call(pool, command, **changes):
    function, options = CALLS[command]
    if command in ("verify", "odds"):
        return function(*["jack>=1"] * (command == "odds"), **options | changes)
    return on_pool(pool, function, **options | changes)


@pytest.mark.parametrize("name", CALLS)
def test_arguments_and_defaults_are_the_commands(name):
    command = typer.main.get_command(app)
    for word in name.split():
        command = command.commands[word]
    typed = {it.name: it.default for it in command.params if it.name not in ("as_json", "plot")}
    given = dict(inspect.signature(CALLS[name][0]).parameters)
    assert given.pop("quiet").default is False
    assert given.keys() == typed.keys()
    for key, default in typed.items():
        if default is not None:
            assert given[key].default == {"games": parse_count, "seed": int}.get(
                key, type(default)
            )(default)
        else:
            assert given[key].default in (None, (), inspect.Parameter.empty)


@pytest.mark.parametrize("name", CALLS)
def test_wrong_values_are_refused(pool, name):
    for key in inspect.signature(CALLS[name][0]).parameters.keys() - {"conditions"}:
        for value in NEVER_RIGHT + [True] * (key not in ("quiet", "trust")):
            with pytest.raises(InputError):
                call(pool, name, **{key: value})
                pytest.fail(f"{key}={value!r} was taken")
    assert not any(Path().iterdir())


@pytest.mark.parametrize("name", [name for name in CALLS if name != "tips"])
def test_results_are_alike(pool, name):
    result = call(pool, name)
    assert isinstance(result.table, pl.DataFrame) and result.table.height
    assert json.loads(json.dumps(result.summary(), allow_nan=False)) == result.summary()
    charts, html = result.charts(), result._repr_html_()
    assert all(isinstance(figure, Figure) for figure in charts.values())
    assert html.count("<img") == len(charts) >= (name != "strategies check")
    assert "<i>" not in html and len(repr(result).splitlines()) == 1
    assert max(len(line) for line in str(result).splitlines() if "runs" not in line) <= 80


def test_a_match_has_both_scores_and_its_games(pool):
    match = call(pool, "match")
    first, second = match.table.to_dicts()
    assert (match.verdict, first["entrant"], second["entrant"]) == ("a", "<i>", "random")
    assert first["score"] == match.summary()["score"] == pytest.approx(1 - second["score"])
    assert second["low"] == 1 - first["high"] and first["games"] == match.run.games.height
    with pytest.raises(InputError, match="use open_run"):
        seqsim.open_study(match.path)


def test_a_failed_check_is_a_result_that_keeps_the_lines_of_its_problem(pool):
    checked = call(pool, "strategies check", entrants=["greedy", Path(bot("typo.py", "return ("))])
    assert not checked.passed and checked.table["legal"].to_list() == [True, None]
    lines = str(checked).splitlines()
    assert set(checked.table["problems"][1][0].splitlines()) <= set(lines)
    assert lines[-1] == "1 of 2 passed."


def test_dictionaries_come_to_what_would_be_typed():
    vary = {"hand": range(3, 5), "locks": (True, False), "goal": np.array([[1, 2], [2, 1]])}
    assert varied_list(vary) == ["hand=3,4", "locks=true,false", "goal=[1,2],[2,1]"]
    assert searched_list({"attack": (0, 0.5), "defend": None}) == ["attack=0:0.5", "defend="]
