import shutil
import sys
import textwrap
from itertools import pairwise
from pathlib import Path

import pytest

from seqsim.bots.source import read_source
from tests.referee.sequence import check_game
from tests.support import assert_refused, cli, planned_run, stored, transcripts_in

HEAD = "from template import Agent\n{above}\nclass myAgent(Agent):\n"
HEAD += "    def SelectAction(self, actions, state):\n"


def agent(name, body, above=""):
    if not Path("course").exists():
        shutil.copytree(Path(__file__).with_name("framework"), "course")
    path = Path("course/agents", name, "myTeam.py")
    path.parent.mkdir(parents=True)
    body = textwrap.indent(textwrap.dedent(body).strip(), " " * 8)
    path.write_text(f"{HEAD.format(above=above)}{body}\n")
    return str(path)


@pytest.mark.parametrize("players", [2, 4])
def test_an_agent_enters_as_it_is_and_sees_what_the_course_shows(guarded, players):
    body = """
        me = state.agents[self.id]
        assert not hasattr(state.deck, "cards")
        assert [it.id for it in state.agents if hasattr(it, "hand")] == [self.id]
        self.moves = getattr(self, "moves", [])
        assert [it for it, _ in me.agent_trace.action_reward] == self.moves
        assert me.last_action == (self.moves or [None])[-1]
        open("notes.txt", "w").write(open("agents/ann/data.txt").read())
        declines = len(state.deck.discards) % 3 == 0 and actions[0]["type"] == "trade"
        action = actions[-1] if declines else max(actions[:-1] or actions, key=by_card)
        self.moves += [action] * bool(action["play_card"])
        print(action["draft_card"])
        return action
    """
    ann = agent("ann", body, "from .helping import by_card")
    Path(ann).with_name("helping.py").write_text("by_card = lambda it: it['draft_card']\n")
    Path(ann).with_name("data.txt").write_text("weights")
    table = {"rules": "draft", "players": players, "settings": {"deck.JD": 12}}
    folder = stored(guarded, ann, "random", games=12, **table)
    rules, takes, trades = folder.plan.rules.model_dump(mode="json"), 0, 0
    for game in transcripts_in(folder, range(12)):
        check_game(game, rules, 2)
        events = [it for it in game["events"] if game["entrants"][it["seat"] % 2] == ann]
        for move, take in pairwise(events):
            if take["do"] == "take" and "printed" in move:
                assert take["card"].replace("10", "t").lower() == move["printed"].split()[-1]
                takes, trades = takes + 1, trades + (move["do"] == "exchange")
    assert takes > 60 and trades > 0


def test_a_fault_costs_a_warning_and_names_its_line():
    ann = agent("ann", "return actions[0] if state.agents[self.id].last_action else 1 / 0")
    limits = "--time-limit 1 --start-limit 15 --warnings 3 --rules draft --games 2 --out run"
    assert cli("tournament", ann, "greedy", *limits.split()).code == 0
    log = Path("run/logs/myTeam.log").read_text()
    assert log.count("Warning 1 (error): ZeroDivisionError") == 2 and "line 5" in log


def test_it_takes_along_its_framework_but_no_rival():
    ann = agent("ann", "temp = state.agents; return actions[0]  # no output, marks", "W = 'w.txt'")
    for other in ("temp/ben.py", "output/ben.log", "marks.py", "w.txt"):
        Path("course", other).parent.mkdir(exist_ok=True)
        Path("course", other).touch()
    agent("ben", "return actions[-1]")
    assert set(read_source(Path(ann).parent).files) == {
        *("bot.toml", "w.txt", "template.py", "Sequence/sequence_model.py", "agents/ann/myTeam.py")
    }


def test_after_one_overrun_it_may_warm_up_again():
    body = """
        time.sleep(1.2 * (not hasattr(self, "calls") or len(state.deck.discards) in (4, 5)))
        self.calls = 1
        return actions[0]
    """
    ann = agent("ann", body, "import time")
    limits = "--time-limit 0.6 --start-limit 15 --warnings 2 --rules draft --games 2 --out run"
    assert cli("tournament", ann, "greedy", *limits.split()).code == 0
    assert "Warning 1 (hang)" in Path("run/logs/myTeam.log").read_text()


def test_an_agent_may_be_imported_into_its_file():
    ann = Path(agent("ann", "return actions[0]"))
    ann.rename(ann.with_name("inner.py"))
    ann.write_text("from agents.ann.inner import myAgent as Inner\nmyAgent = Inner\n")
    assert cli("strategies", "check", ann.parent, "--games", 2).code == 0


def test_its_python_can_be_chosen(pool):
    ann = agent("ann", "return actions[0]")
    assert planned_run(pool, f"{ann}:python={sys.executable}", "greedy", rules="draft")
    assert_refused(cli("tournament", f"{ann}:python=python1", "--rules", "draft"), "python1")


def test_what_cannot_work_is_refused_with_the_cause():
    ann = agent("ann", "return actions[0]")
    assert_refused(cli("tournament", ann, "greedy"), "--rules draft")
    shutil.copy(ann, "alone.py")
    assert_refused(cli("tournament", "alone.py", "--rules", "draft"), "template.py")
