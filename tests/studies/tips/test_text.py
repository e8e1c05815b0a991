from seqsim.games.rulebook import load_rules
from seqsim.runs.options import make_setup
from seqsim.stats.intervals import Interval
from seqsim.studies.tips.findings import TipEffect, TipsFindings
from seqsim.studies.tips.plan import TipTrial
from seqsim.studies.tips.text import pitfalls, tips_sentences


def effect(name, value, control="beginner"):
    trial = TipTrial(run="01-tip-2-beginner", tip=2, player="beginner", name=name, reading="")
    return TipEffect(trial, "follower", control, 100, Interval(value, value - 0.02, value + 0.02))


def findings(*effects):
    return TipsFindings(make_setup(load_rules(), None, None, 0), list(effects), {}, [])


def test_a_clearly_worse_reading_is_named_and_qualifies_the_praise():
    found = findings(effect("Finish", 0.1), effect("Block", 0.0))
    (warning,) = pitfalls(found)
    assert "worse with “Block”" in warning
    assert "though not clearly in every reading" in tips_sentences(found)[0]


def test_readings_that_overlap_or_have_different_controls_are_not_ranked():
    close = findings(effect("Finish", 0.1), effect("Block", 0.07))
    assert not pitfalls(close)
    assert tips_sentences(close)[0].startswith("Tip 2 helps a beginner. ")
    assert not pitfalls(findings(effect("Finish", 0.1), effect("Block", 0.0, control="other")))
