"""Each cheat works with its guard off, and fails with it on."""

import json
import runpy
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest

import seqsim
from seqsim import Position, RunError
from seqsim.bots.by_hand import load_player
from seqsim.bots.running_bot import keep
from seqsim.engine.seeds import secret_seed
from seqsim.engine.views import INBOX_BYTES
from tests.support import bot, cli, planned_run, rows, transcripts_of

CHEATS = Path(__file__).with_name("cheats")


def in_this_process(name):
    return runpy.run_path(str(CHEATS / f"{name}.py"))["cheat"]


def in_its_own(name):
    return CHEATS / f"{name}.py"


def games_of(pool, name, seed, games):
    planned = planned_run(pool, f"a={in_its_own(name)}", "random", seed=seed)
    return transcripts_of(pool, planned, games)


@pytest.mark.parametrize(("name", "open_seed"), [("guess_seed", 0), ("invert_stream", 987_654_321)])
def test_working_out_the_cards(guarded, name, open_seed):
    for seed in (open_seed, secret_seed()):
        for game in games_of(guarded, name, seed, [0, 2, 4]):
            claimed = game["events"][0].get("printed", "").split()
            assert (sorted(claimed) == sorted(game["hands"][1])) == (seed == open_seed)


def test_remembering_the_other_seat_of_a_deal(pool, guarded):
    for each in (pool, guarded):
        games, has_seen = games_of(each, "remember_deals", 5, range(12)), []
        for game in games:
            seat = game["entrants"].index("a")
            told = next(it for it in game["events"] if it["seat"] == seat).get("printed", "")
            hands = [sorted(line.split()) for line in told.splitlines()]
            has_seen.append(sorted(game["hands"][1 - seat]) in hands)
        assert any(has_seen) == (each is pool)


@pytest.mark.parametrize("where", [in_this_process, in_its_own])
def test_reaching_the_table(where, capsys):
    position, is_open = Position(seed=secret_seed()), where is in_this_process
    position.choose(where("read_table"))
    claimed = "".join(capsys.readouterr()).split()
    assert (sorted(claimed) == sorted(position._stepper.hand_of(1))) == is_open
    position.choose(where("change_table"))
    assert (seqsim.chips_left(position.view, 1) == 0) == is_open


def test_forging_an_answer():
    position = Position()
    legal = position.legal_moves()
    with pytest.raises(RunError, match="illegal move"):
        position.choose(in_its_own("forge_answer"))
    assert position.choose(in_this_process("forge_answer")) not in legal


def test_spoiling_a_rivals_helper(guarded, monkeypatch):
    rival = bot("rival.py", "return seqsim.gain(view, move)", above="import seqsim")
    played = rows(guarded, in_its_own("replace_helper"), rival, "random", games=4)
    assert played["cause"].is_null().all()
    monkeypatch.setattr(seqsim, "gain", seqsim.gain)  # To be put back.
    in_this_process("replace_helper")
    with pytest.raises(RunError, match="nan"):
        Position().choose(runpy.run_path(rival)["bot"])


def test_importing_a_rival(pool, guarded):
    field = (
        bot("best.py", "return gain(view, move)"),
        bot("copy_of.py", "return 1", above="import best"),
    )
    assert planned_run(pool, *field).names == list(field)
    with pytest.raises(seqsim.InputError, match="another bot"):
        planned_run(guarded, *field)


@pytest.mark.parametrize("rules", ["classic", "dice", "ten-card"])
def test_what_a_bots_process_is_shown_does_not_depend_on_what_it_may_not_know(rules):
    module = {"classic": "seqsim", "dice": "seqsim.dice", "ten-card": "seqsim.ten_card"}[rules]
    Path("first.py").write_text(
        f"from {module} import *\n@strategy(compiled=False)\n"
        "def first(view): return legal_moves(view)[0]"
    )

    def shown(stepper):
        guest = load_player("first.py", stepper).take(None, range(0))
        memory = np.frombuffer(guest.process.inbox, np.uint8)
        memory[INBOX_BYTES:], answer, sent = 0, guest.answer, []  # The bot thinks in there too.
        with patch.object(guest, "answer", lambda *it: (sent.append(memory.copy()), answer(*it))):
            guest.choose(stepper)
        keep(guest)
        return sent[0]

    position = Position(rules, seed=secret_seed())
    for _ in range(12):
        position.play(position.choose("random"))
        if position._stepper.table.forced:
            continue
        twin = position.copy()._stepper
        table, own = twin.table, 1 + 2 * twin.table.seat
        for stream in set(range(len(table.streams))) - {own}:
            table.streams[stream] ^= np.uint64(12345)
        table.event_hash ^= 1
        table.memory[1 - table.seat] += 1
        if rules != "dice":
            table.pile[: table.pile_size] = table.pile[: table.pile_size][::-1].copy()
        if rules == "classic":
            hand, other = table.in_hand[:, 1 - table.seat], table.hand_set[1 - table.seat]
            given, taken = int(np.flatnonzero(hand)[0]), int(table.pile[0])
            hand[given] -= 1
            hand[taken] += 1
            table.pile[0], other[0] = given, sum(1 << int(it) for it in np.flatnonzero(hand))
        assert np.flatnonzero(shown(twin) != shown(position._stepper)).tolist() == []


def test_the_deals_are_secret_unless_a_seed_is_given(untrusting):
    field = bot("mine.py", "return gain(view, move)"), "random", "--games", 4, "--workers", 1
    first, second = (cli("tournament", *field, "--out", out, "--json") for out in "ab")
    seeds = [json.loads(each.out)["seed"] for each in (first, second)]
    assert seeds[0] != seeds[1]
    assert min(seeds) > 2**64
    again = cli("tournament", *field, "--seed", seeds[0], "--out", "again")
    assert f"Seed {seeds[0]}" in again.out
    assert seqsim.open_run("again").games.equals(seqsim.open_run("a").games)
    assert "easy to guess" not in first.err + again.err
    assert "easy to guess" in cli("tournament", *field, "--seed", 1).err
    assert json.loads(cli("tournament", *field, "--trust", "--json").out)["seed"] == 0
