from seqsim.games.rulebook import load_rules
from seqsim.plans.options import make_setup
from seqsim.stats.intervals import Interval
from seqsim.studies.tips.findings import TipEffect, TipsFindings
from seqsim.studies.tips.page import pitfalls, tips_chart, tips_sentences
from seqsim.studies.tips.readings import TipTrial


def effect(name, value, control="beginner"):
    trial = TipTrial(run="01-tip-2-beginner", tip=2, player="beginner", name=name, reading="")
    return TipEffect(trial, "follower", control, 100, Interval(value, value - 0.02, value + 0.02))


def findings(*effects):
    return TipsFindings(make_setup(load_rules(), None, None, 0), list(effects), {}, [])


def test_a_clearly_worse_reading_is_named_and_is_not_praised():
    found = findings(effect("Finish", 0.1), effect("Block", 0.0))
    assert pitfalls(found) == ["A beginner does clearly worse to block than to finish."]
    assert tips_sentences(found)[0] == (
        "It paid a beginner best to finish, which is worth 10.0 games in 100 (8.0–12.0)."
    )


def test_a_harmful_reading_is_told_once():
    found = findings(effect("Finish", 0.1), effect("Block", -0.05))
    assert pitfalls(found) == ["It hurts a beginner to block, by 5.0 games in 100 (3.0–7.0)."]


def test_a_tip_is_called_by_its_name_and_the_chart_claims_no_more_than_the_text():
    unclear, clear = findings(effect("Finish", 0.01)), findings(effect("Finish", 0.1))
    assert tips_sentences(unclear)[-1].endswith("whether it pays to save two-eyed Jacks.")
    assert tips_chart(unclear).get_label() == "These games show no tip that clearly helps"
    assert tips_chart(clear).get_label() == "Finish: it is worth 10.0 games in 100 to a beginner"


def test_readings_that_overlap_or_have_different_controls_are_not_ranked():
    close = findings(effect("Finish", 0.1), effect("Block", 0.07))
    assert not pitfalls(close)
    assert tips_sentences(close)[0].endswith("It also helps to block.")
    assert not pitfalls(findings(effect("Finish", 0.1), effect("Block", 0.0, control="other")))
