import pytest

from seqsim.plans.plan import Entrant, Plan, Team, shown_names
from tests.support import bot, cli


def entrant(typed, name=None):
    return Entrant(name=name or typed, typed=typed, file="x.py", hash="0")


def shown(*entrants):
    return list(shown_names(Plan.model_construct(entrants=entrants)).values())


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (["class/ada.py", "class/ben/", "class\\cy.PY", "greedy"], ["ada", "ben", "cy", "greedy"]),
        (["class/ada/bot.py", "./bot.py", "./"], ["ada", "bot", "./"]),
        (["./a.py:x=1", "./a.py:x=2"], ["a:x=1", "a:x=2"]),
        (["a/ada.py", "b/ada.py", "b/ben.py"], ["a/ada", "b/ada", "ben"]),
        (["./greedy.py", "greedy"], ["./greedy", "greedy"]),
        (["/home/t/a/ada.py", "/home/t/b/ada/bot.py"], ["a/ada", "b/ada"]),
    ],
)
def test_a_path_is_shown_short_where_that_is_unambiguous(typed, expected):
    assert shown(*map(entrant, typed)) == expected


def test_labels_stay_and_members_are_shortened():
    members = entrant("class/ada.py"), entrant("greedy")
    team = Team(name="class/ada.py+greedy", typed="", members=members)
    assert shown(entrant("</b>=./x.py", "</b>"), team) == ["</b>", "ada+greedy"]


def test_the_standings_are_short_and_the_files_are_not():
    outcome = cli(
        "tournament", bot("class/ada.py", "return 0"), "random", "--games", 4, "--out", "r"
    )
    assert "ada" in outcome.out and "class/" not in outcome.out
    assert '"entrant": "class/ada.py"' in cli("resume", "r", "--json").out
