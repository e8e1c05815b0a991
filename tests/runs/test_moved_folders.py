"""Run folders and cached plug-ins that other systems, or accidents, have been at."""

import os
import unicodedata
from pathlib import Path

from seqsim.bots.source import Source, plugin_folder, read_copy, read_folder, read_source, unpack
from seqsim.runs.folder import RunFolder, check_unused
from seqsim.runs.playing import mention_edited
from tests.support import bot, cli, planned_run, process

LITTER = ("._0.parquet", "._bot.py", ".DS_Store", "Thumbs.db", "desktop.ini")
C_LOCALE = {"LC_ALL": "C"}


def litter(root):
    for folder in [root, *(path for path in root.rglob("*") if path.is_dir())]:
        for name in LITTER:
            (folder / name).write_bytes(b"\0\5\26\7")


def test_a_littered_run_resumes_with_its_accents_respelled(pool):
    entrant = bot("böt 1.py", "return gain(view, move)")
    RunFolder.create(Path("run"), planned_run(pool, entrant, "random", games=4, seed=1))
    (copy,) = Path("run/entrants").glob("*/b*.py")
    copy.rename(copy.with_name(unicodedata.normalize("NFD", copy.name)))
    litter(Path("run"))
    bot(entrant, "return 0")
    done = cli("resume", "run", "--workers", 1)
    assert done.code == 0, done.err
    assert "saved copy is what plays" in done.err


def test_a_run_started_in_the_c_locale_has_the_same_entrants(pool):
    entrants = bot("böt 1.py", "return 1"), "zoë=" + bot("ünd/bäd.py", "return 1 / 0")
    broken = bot("cüt.py", "return ("), bot("nämeless.py", "return unknown", compiled=True)
    options = "--games", 2, "--workers", 1, "--on-error", "forfeit", "--out", "rün"
    done = process("tournament", *entrants, *broken, *options, env=os.environ | C_LOCALE)
    assert done.code == 0, done.err
    assert "seqsim report 'rün'" in done.out
    plan = RunFolder.open(Path("rün")).plan
    assert all(member in plan.members for member in planned_run(pool, *entrants).members)
    assert all(f"({name}, line" in plan.withdrawn[name].reason for name in broken)


def test_a_copy_is_known_by_its_hash_however_accents_are_stored():
    original, copy = (
        Source("bot.py", {"bot.py": b"", unicodedata.normalize(form, "dätä/é.txt"): b"1"})
        for form in ("NFC", "NFD")
    )
    copy.write_to(Path("copy"))
    assert read_copy(Path("copy"), "bot.py", original.digest) == original
    Path("copy/extra.py").touch()
    assert read_copy(Path("copy"), "bot.py", original.digest) is None


def test_a_folder_of_litter_is_empty(tmp_path):
    litter(tmp_path)
    check_unused(tmp_path)


def test_only_an_edited_plug_in_is_mentioned(pool):
    entrants = (
        bot("kept/bot.py", "return 1"),
        bot("edited.py", "return 2"),
        bot("gone.py", "return 3"),
    )
    folder = RunFolder.create(Path("run"), planned_run(pool, "./kept", *entrants[1:], "random"))
    litter(Path("kept"))
    bot("edited.py", "return 4")
    Path("gone.py").unlink()
    said = []
    mention_edited(folder, said.append)
    assert [line.split()[0] for line in said] == ["edited.py"]


def test_a_program_keeps_its_run_bit_and_its_hash():
    bot("mine/bot.py", "return 1")
    Path("mine/engine").write_text("#!/bin/sh\n")
    before = read_source(Path("mine"))
    Path("mine/engine").chmod(0o755)
    source = read_source(Path("mine"))
    assert source.digest == before.digest
    before.write_to(Path("copy"))
    source.write_to(Path("copy"))
    assert read_copy(Path("copy"), "bot.py", source.digest).programs == {"engine"}


def test_a_damaged_copy_in_the_cache_is_unpacked_again():
    source = Source("bot.py", {"bot.py": b"import parts", "parts.py": b"X = 1", "data/a": b"a"})
    folder = plugin_folder(source.digest)
    unpack(source)
    (folder / "bot.py").write_bytes(b"imp")
    (folder / "data/a").unlink()
    unpack(source)
    assert read_folder(folder, "bot.py") == source
