import pytest

from seqsim.errors import InputError
from seqsim.plans.options import TableOptions
from seqsim.studies.sweep.planning import MAX_VALUES, plan_sweep, swept_tables


def settings(vary, **options):
    return [
        it.setup
        for it in swept_tables(
            plan_sweep([vary], 100), TableOptions(seed=4, **options), [], [], None
        )
    ]


def test_a_rule_takes_each_value_and_the_rest_stays():
    swept = settings(" Hand = 3, 5 ,7,", players=3, settings={"line": "4"})
    assert [each.rules.hand for each in swept] == [3, 5, 7]
    assert {(each.players, each.rules.line, each.seed) for each in swept} == {(3, 4, 4)}


def test_the_table_and_the_edition_can_vary():
    assert [(each.players, each.sides) for each in settings("players=2,6,9")] == [
        (2, 2),
        (6, 2),
        (9, 3),
    ]
    assert [each.sides for each in settings("sides=2,3", players=6)] == [2, 3]
    assert [each.rules.name for each in settings("rules=classic,kids")] == ["classic", "kids"]


def test_brackets_keep_a_list_together():
    assert [each.rules.chips for each in settings("chips=[20,30,30],[],9")] == [(20, 30, 30), (), 9]


def test_run_names_are_plain_and_distinct():
    plan = plan_sweep([f"rules=../a b.toml,../A-B.toml,{'x' * 300}"], 1)
    names = [each.run for each in plan.comparisons]
    assert names == ["01-rules-a-b-toml", "02-rules-a-b-toml", "03-rules-" + "x" * 39]


@pytest.mark.parametrize(
    ("vary", "options", "words"),
    [
        ("hand", {}, "as in hand=3,5,7"),
        ("=3,5", {}, "needs a key"),
        ("hand=3", {}, "two or more"),
        ("hand=3;5", {}, "commas"),
        ("hand=" + ",".join(map(str, range(MAX_VALUES + 1))), {}, "limit of 24"),
        ("hnad=3,5", {}, "Did you mean 'hand'"),
        ("hand=3,0", {}, "With hand=0"),
        ("hand=3,3", {}, "are the same"),
        ("corners=free,FREE", {}, "are the same"),
        ("players=2,5", {}, "With players=5"),
        ("players=2,two", {}, "whole number"),
        ("players=2,4", {"players": 2}, "both varied"),
        ("rules=classic,kids", {"rules": "travel"}, "both varied"),
        ("turn-limit=9,20", {"settings": {"Turn_Limit": "5"}}, "both varied"),
    ],
)
def test_bad_input_names_its_cause(vary, options, words):
    with pytest.raises(InputError, match=words):
        settings(vary, **options)
