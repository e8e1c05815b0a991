from reports.source.changes import clear_signs
from seqsim.stats.intervals import Interval


def test_a_change_is_clear_only_if_it_survives_the_number_of_comparisons():
    narrow = {"narrow": Interval(0.011, 0.001, 0.021)}
    wide = {"gain": Interval(0.05, 0.04, 0.06), "loss": Interval(-0.05, -0.06, -0.04)}
    assert clear_signs(narrow) == (["narrow"], [])
    assert clear_signs(narrow | wide) == (["gain"], ["loss"])
