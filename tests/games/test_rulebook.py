"""Editions, rules files and settings, from what is typed to the rules that are played."""

import json
from pathlib import Path

import numpy as np
import pytest

from seqsim.errors import InputError
from seqsim.games.rulebook import describe, editions, load_rules, parse_settings, rules_from_json
from seqsim.rules.toml_file import to_toml

OWN_GAME = """
hand = 1
line = 3
wild = []
remove = "X[/Y]"
deck = { "x[/y]" = 1, "Zoë" = 3, "New York" = 3, 'a"\\\\b.c' = 2 }
board = [["*", "zoë", "new york"], ["ZOË", 'a"\\\\b.c', "New York"]]
"""


@pytest.fixture
def saved(tmp_path):
    def save(text, name="mine.toml"):
        (tmp_path / name).write_text(text, encoding="utf-8-sig")
        return tmp_path / name

    return save


def with_settings(*settings, source="classic"):
    return load_rules(source, changes=parse_settings(settings))


@pytest.mark.parametrize("name", editions())
def test_an_edition_survives_toml_and_json(name, saved):
    rules = load_rules(name)
    assert rules.name == name
    assert load_rules(saved(to_toml(rules))) == rules
    assert rules_from_json(json.loads(rules.model_dump_json())) == rules


def test_a_designers_own_cards_survive_toml(saved):
    rules = load_rules(saved(OWN_GAME))
    assert rules.board[0] == ("**", "Zoë", "New York")
    assert rules.remove == ("x[/y]",)
    assert load_rules(saved(to_toml(rules), "again.toml")) == rules


@pytest.mark.parametrize(
    ("setting", "key", "value"),
    [
        ("HAND = 5", "hand", 5),
        ("hand={2=5}", "hand", {2: 5}),
        ("goal.3=2", "goal", {2: 2, 3: 2}),
        ("announce=True", "announce", True),
        ("corners=Claimed", "corners", "claimed"),
        ("chips=40", "chips", 40),
        ("chips=50,50", "chips", (50, 50)),
        ("chips=[50, 50]", "chips", (50, 50)),
        ("chips=", "chips", ()),
        ("wild=jc", "wild", ("JC",)),
        ("remove=[JH,JS]", "remove", ("JS", "JH")),
        ("player_counts=2", "player_counts", (2,)),
        ("turn-limit=2_000", "turn_limit", 2000),
        ("turn_limit=100,000", "turn_limit", 100_000),
        ("chips=100,200", "chips", (100, 200)),
        ("name=2024", "name", "2024"),
    ],
)
def test_settings_are_read_as_typed(setting, key, value):
    assert getattr(with_settings(setting), key) == value


def test_a_dotted_setting_changes_one_entry():
    assert with_settings("deck.jd=0").deck == load_rules().deck | {"JD": 0}
    assert with_settings("hand.2=5", source="kids").hand == {2: 5, 3: 3, 4: 3}
    assert with_settings("deck.Joker=2", "wild=JC,JD,Joker").deck["Joker"] == 2


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("hand=60", "too few cards"),
        ("hand=33", "at most 32"),
        ("hand=0", "^hand: give at least 1"),
        ("hand=many", "^hand: give a whole number"),
        ("hand=true", "^hand: give a whole number"),
        ("hand.2=0", r"^hand\.2: give at least 1"),
        ("hand.20=3", "^hand.20: give at most 12"),
        ("hand=5 hand=6", "both 5 and 6"),
        ("hand=5 Hand=6", "twice"),
        ("line=11", "no line of 11 fits"),
        ("line.2=4", "has no parts"),
        ("hnad=5", "Did you mean 'hand'"),
        ("hand", "KEY=VALUE"),
        ("players=4", "--players"),
        ("goal=9", "^goal: give at most 8"),
        ("chips=5,x", "^chips: give a whole number"),
        ("corners=open", "'claimed'"),
        ("announce=perhaps", "true or false"),
        ("deck.JX=0", "no card 'JX'"),
        ("deck.7H=2000", "at most 1,024"),
        ("wild=JS", "both wild and remove"),
        ("wild=7H", "I5: 7H is a Jack"),
        ("player_counts=5", "cannot form"),
        ("player_counts=13", "from 2 to 12"),
        ("side_counts=2,6", "at most 4 sides"),
        ("game=other", "--rules"),
        ("base=kids", "Use the option --rules"),
        ("board=mine.csv", "use --board mine.csv"),
        ("line=5,6", "^line: give a whole number, not '5,6'"),
        ("hand=[]", "^hand: give a number, or one for each side"),
        ("hand=[5]", "^hand: it is given for 1 side, not 2"),
        ("goal=[2,9]", "^goal: give at most 8"),
    ],
)
def test_a_bad_setting_is_refused_with_its_cause(settings, cause):
    with pytest.raises(InputError, match=cause):
        with_settings(*settings.split())


@pytest.mark.parametrize("key", type(load_rules()).model_fields)
def test_no_value_of_any_key_crashes(key):
    values = ["", "-1", "1.5", "nan", "[[1]]", "{}", "{a=1}", "9" * 5000, "[" * 5000, None, [None]]
    for value in values:
        for part in ({}, {"hand.2": 3, "deck.JD": 1}):
            try:
                rules = load_rules("kids" if not part else "travel", changes={key: value} | part)
            except InputError:
                continue
            assert rules_from_json(rules.model_dump(mode="json")) == rules


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("format = 2", "Upgrade"),
        ("hand = ", "line 1"),
        ("hnad = 5", "mine.toml: .*Did you mean 'hand'"),
        ("line = 2", "mine.toml: line: give at least 3"),
        ('base = "kid"', "Did you mean 'kids'"),
        ('game = "sequins"', "Did you mean 'sequence'"),
        ("deck.JD = 0", "must list every card"),
        ('board = "Mine.CSV"', "use --board Mine.CSV"),
        ("announce = True", "line 1.*announce = true"),
        ("deck = { A = 99 }\nwild = []\nremove = []", "B1: .* still an edition's: .* --board"),
        ('board = [["7H", "JD"]]', "B1: JD is a Jack .* there.$"),
        ("", "is empty"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        load_rules(saved(text))


def test_a_partial_file_is_filled_in_from_its_base(saved):
    rules = load_rules(saved('Base = “Travel”\nHand = 4\n"deck.JD" = 0'))
    assert (rules.name, rules.hand, rules.line, rules.deck["JD"]) == ("mine", 4, 4, 0)
    assert "Differs from travel in: hand=4, deck.JD=0." in describe(rules)


def test_an_unknown_edition_is_refused_with_the_nearest():
    with pytest.raises(InputError, match="Did you mean 'classic'"):
        load_rules("clasic")


def test_changed_rules_never_go_by_their_old_name(saved):
    edited = saved(to_toml(load_rules()).replace("line = 5", "line = 4"))
    assert load_rules(edited).name == "classic (line=4)"
    assert with_settings("hand=5", "deck.JD=0").name == "classic (hand=5, deck.JD=0)"
    assert with_settings("line=5").name == "classic"
    assert with_settings("line=4", source=saved("hand = 5")).name == "mine (line=4)"


@pytest.mark.parametrize(
    ("printed", "line", "name"),
    [
        ("classic (line=4)", 6, "classic (line=6)"),
        ("classic (line=4)", 5, "classic"),
        ("classic (deck.JD=0, another board)", 4, "classic (line=4)"),
        ("classic (another board)", 4, "classic (line=4)"),
        ("classic (4 changes)", 4, "classic (line=4)"),
        ("classic (house rules)", 4, "classic (house rules)"),
    ],
)
def test_a_printed_name_follows_later_edits(saved, printed, line, name):
    assert load_rules(saved(f'name = "{printed}"\nline = {line}')).name == name


def test_a_name_shows_an_entry_that_was_added():
    assert with_settings("hand.5=4").name == "classic (hand.5=4)"


def test_only_another_board_clears_the_notice_about_the_layout(saved):
    kids = load_rules("kids")
    board = saved("\n".join(",".join(row) for row in reversed(kids.board)), "box.csv")
    assert "--board" in with_settings("hand=4", source="kids").notices()[0]
    rules = load_rules("kids", board)
    assert rules.board == kids.board[::-1]
    assert (rules.name, rules.notices()) == ("kids (another board)", [])


def test_the_manual_lists_every_key_and_its_example_loads(saved):
    manual = (Path(__file__).parents[2] / "docs" / "variants.md").read_text(encoding="utf-8")
    assert [key for key in type(load_rules()).model_fields if f"`{key}`" not in manual] == []
    example = load_rules(saved(manual.split("```toml")[1].split("```")[0]))
    assert (example.name, example.notices()) == ("orchard", [])


@pytest.mark.parametrize("name", editions())
def test_a_board_file_suits_exactly_the_games_with_a_board(name, saved):
    rules = load_rules(name)
    rows = getattr(rules, "board", ())
    path = saved("\n".join(";".join(map(str, row)) for row in rows), "box.csv")
    if rows:
        assert load_rules(name, path) == rules
    else:
        with pytest.raises(InputError, match="has no board"):
            load_rules(name, path)


@pytest.mark.parametrize("quotes", ["“”", "„“", "«»", "‘’", "‚‘", "””", '"”'])
def test_curly_quotes_are_straightened_only_around_a_text(saved, quotes):
    text = f'about = "Our “best” board"\ncorners = {quotes[0]}claimed{quotes[1]}\nturn–limit = 99'
    rules = load_rules(saved(text))
    assert (rules.about, rules.corners, rules.turn_limit) == ("Our “best” board", "claimed", 99)


@pytest.mark.parametrize(
    ("line", "cause"),
    [("name = “The “best” one”", "line 3.*curly quotes"), ("hand = five", "line 3.*'hand = five'")],
)
def test_a_fault_among_curly_quotes_is_blamed_on_its_own_line(saved, line, cause):
    with pytest.raises(InputError, match=cause):
        load_rules(saved(f'about = "Our “best” board"\ncorners = “claimed”\n{line}'))


def game_of(names):
    cards = names.split()
    deck = ", ".join(f'"{card}" = 9' for card in cards)
    board = json.dumps([cards] * 3, ensure_ascii=False)
    return f"line = 3\nwild = []\nremove = []\ndeck = {{ {deck} }}\nboard = {board}"


def test_a_name_with_an_accent_is_told_to_be_quoted(saved):
    with pytest.raises(InputError, match='needs quotes: write "Pêche"'):
        load_rules(saved("deck = { Ant = 2, Pêche = 3 }"))


@pytest.mark.parametrize(
    "names",
    [
        "Zoë Bär Größe",
        "Éléphant Chèvre Cœur Bœuf Île",
        "Ñandú Niño Maçã Leão",
        "Æble Får Søløve Þór",
        "2×3 ½ £5 m² Caffè Però",
    ],
)
def test_windows_1252_is_read(names):
    Path("mine.toml").write_bytes(game_of(names).encode("cp1252"))
    rules = load_rules("mine.toml")
    assert rules.board[0] == tuple(names.split())


def test_a_board_in_another_code_page_is_refused(saved):
    Path("box.csv").write_bytes("Żółw,Kot\n".encode("cp1250") * 3)
    with pytest.raises(InputError, match=r"box\.csv: Cell A1: The deck has no card"):
        load_rules(saved(game_of("Żółw Kot")), "box.csv")


def test_rules_may_be_a_dictionary(saved):
    assert load_rules({"hand": np.int64(5)}) == with_settings("hand=5")
    assert load_rules({"base": "kids", "format": 1}) == load_rules("kids")
    own = load_rules(saved(OWN_GAME))
    assert load_rules(own.model_dump()) == own
    with pytest.raises(InputError, match=r"^rules: .*Did you mean 'hand'"):
        load_rules({"hnad": 5})


@pytest.mark.parametrize("name", ["classic", "kids", "dice"])
@pytest.mark.parametrize(
    "given",
    [
        tuple,
        np.array,
        lambda rows: [np.array(row) for row in rows],
        lambda rows: [[None if cell == "**" else cell for cell in row] for row in rows],
        lambda rows: [" ".join(map(str, row)) for row in rows],
    ],
)
def test_a_board_may_be_python_s_rows(name, given):
    rules = load_rules(name)
    assert load_rules(name, given(rules.board)) == rules
    assert load_rules(name, None, {"board": given(rules.board)}) == rules
    assert load_rules(name, given(rules.board[::-1])).name == f"{name} (another board)"


def test_settings_may_be_python_s_values():
    settings = {
        "hand": {np.int8(2): np.int8(5)},
        "hand.3": 4,
        "chips": np.array([9, 8]),
        "wild": ("JC",),
        "announce": np.True_,
    }
    typed = "hand={2=5}", "hand.3=4", "chips=9,8", "wild=JC", "announce=true"
    assert load_rules(changes=settings) == with_settings(*typed)


@pytest.mark.parametrize("value", [5, 0, b"classic", [], [1, 2], object(), np.zeros((99, 99))])
@pytest.mark.parametrize(("place", "argument"), [(0, "rules"), (1, "board"), (2, "settings")])
def test_any_other_value_is_refused_by_the_argument_s_name(place, argument, value):
    with pytest.raises(InputError, match=f"^{argument} "):
        load_rules(*["classic", None][:place], value)


def test_a_tilde_is_the_home_folder(saved, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    saved("hand = 5")
    saved("\n".join(map(",".join, load_rules().board[::-1])), "box.csv")
    rules = load_rules("~/mine.toml", Path("~/box.csv"))
    assert (rules.hand, rules.board) == (5, load_rules().board[::-1])
