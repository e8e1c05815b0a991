import random
import shutil
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from seqsim.runs import store
from seqsim.runs.folder import RunFolder
from seqsim.runs.playing import clear_damage
from seqsim.runs.rows import RECORDS, Games
from seqsim.runs.store import Store, Writer, file_name
from tests.support import planned_run, rows
from tests.workers.processes import files_of, stored

DEALS, SEATINGS = 2_000, 2
NO_RECORDS = RECORDS.to_frame()


@pytest.fixture(scope="module")
def played(pool):
    return rows(pool, "greedy", "random", games=DEALS * SEATINGS)


@pytest.fixture
def folder(pool):
    planned = planned_run(pool, "greedy", "random", games=DEALS * SEATINGS)
    return RunFolder.create(Path("run"), planned)


def write(folder, played, *chunks, plan=None):
    """Stores chunks as the slowest of runs does: each before the next is in."""
    writer = Writer(Store(folder.path, plan or folder.plan))
    for deals in chunks:
        writer.add(Games(played[deals.start * SEATINGS : deals.stop * SEATINGS], NO_RECORDS))
        writer.save(everything=True)
    return writer


def inventory(folder):
    return Store(folder.path, folder.plan)


def shuffled_chunks(seed, size=25):
    order = random.Random(seed)
    starts = sorted(range(0, DEALS, size), key=lambda start: start + order.uniform(0, 8 * size))
    return [range(start, start + size) for start in starts]


def test_a_slow_run_whose_chunks_overtake_each_other_ends_in_one_small_file(folder, played):
    write(folder, played, *shuffled_chunks(0))
    [path] = files_of("run")
    assert path.stat().st_size <= 25 * len(played)
    assert_frame_equal(stored("run"), played)


@pytest.mark.parametrize("seed", range(3))
def test_a_long_run_has_several_files(folder, played, seed, monkeypatch):
    monkeypatch.setattr(store, "FILE_GAMES", 300)
    write(folder, played, *shuffled_chunks(seed))
    assert len(files_of("run")) > 3
    assert_frame_equal(pl.concat(inventory(folder).whole_deals()), played)
    assert_frame_equal(stored("run"), played)


def test_rows_are_saved_once_they_have_waited(folder, played, monkeypatch):
    writer = Writer(folder.store)
    writer.add(Games(played[:3_000], NO_RECORDS))
    monkeypatch.setattr(store, "_GAMES_WORTH_A_SECOND", 1)
    monkeypatch.setattr(store, "SAVE_AFTER_SECONDS", 3_600)
    writer.save()
    assert inventory(folder).deals == 0
    monkeypatch.setattr(store, "SAVE_AFTER_SECONDS", 0)
    writer.save()
    assert inventory(folder).deals == 1_500


@pytest.mark.parametrize("seed", range(3))
def test_any_games_can_be_stored_and_the_rest_are_missing(folder, played, seed, monkeypatch):
    monkeypatch.setattr(store, "FILE_GAMES", 300)
    some, writer = played.sample(40, seed=seed).sort("game"), Writer(folder.store)
    for part in (some, played[1_000:1_200].join(some, on="game", how="anti")):
        writer.add(Games(part, NO_RECORDS))
    writer.save(everything=True)
    found, held = inventory(folder), {*some["game"], *range(1_000, 1_200)}
    missing = [
        SEATINGS * deal + n for it in found.missing for deal in it.deals for n in it.seatings
    ]
    assert sorted(missing) == [game for game in range(len(played)) if game not in held]
    assert [game for ids in found.ids() for game in ids] == sorted(held)
    assert pl.concat(found.whole_deals())["game"].to_list() == [
        game for game in sorted(held) if game ^ 1 in held
    ]


def test_any_changed_byte_or_cut_is_noticed(folder, played):
    write(folder, played, range(50))
    [path] = files_of("run")
    whole = path.read_bytes()
    seal = whole.index(b"run=")
    for place in [*random.Random(0).sample(range(len(whole)), 100), *range(seal, seal + 60), 0]:
        for broken in (
            whole[:place],
            whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :],
        ):
            path.write_bytes(broken)
            assert inventory(folder).damaged == {path: "is damaged"}


@pytest.mark.parametrize("change", [{"seed": 1}, {"settings": {"hand": 5}}, {"players": 4}])
def test_a_file_of_another_run_does_not_count(pool, folder, played, change):
    write(folder, played, range(50), plan=planned_run(pool, "greedy", "random", **change))
    assert list(inventory(folder).damaged.values()) == ["belongs to another run"]


def test_a_file_of_another_engine_does_not_count(folder, played):
    write(folder, played, range(50), plan=folder.plan.model_copy(update={"engine": 0}))
    assert list(inventory(folder).damaged.values()) == ["belongs to another run"]


def test_what_cannot_be_counted_is_named_and_kept(folder, played):
    for deals in (range(10, 20), range(30)):
        folder.store.save(deals, Games(played[2 * deals.start : 2 * deals.stop], NO_RECORDS))
    shutil.copy(folder.games / file_name(0), folder.games / "copy.parquet")
    played.write_parquet(folder.games / "mine.parquet")
    (folder.games / "mine.parquet.damaged").write_text("from before")
    (folder.games / f"._{file_name(0)}").write_text("what macOS leaves on a memory stick")
    said = []
    clear_damage(RunFolder.open(folder.path), said.append)
    assert inventory(folder).deals == 30
    assert sorted(sentence.split(",")[0] for sentence in said) == [
        f"games/{file_name(30)} is missing: it is for deals 30 to 1",
        f"run/games/{file_name(10)} repeats deals of the file before it",
        f"run/games/copy.parquet is a copy of {file_name(0)}",
        "run/games/mine.parquet is damaged",
    ]
    assert not inventory(folder).damaged
    assert (folder.games / "mine.parquet.damaged").read_text() == "from before"
    assert_frame_equal(pl.read_parquet(folder.games / "mine.parquet.damaged1"), played)
