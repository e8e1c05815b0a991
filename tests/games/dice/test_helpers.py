"""What a strategy sees of Sequence Dice, against the referee's own picture of the game."""

from pathlib import Path

import pytest

from seqsim import InputError, Position, dice
from tests.referee.dice import Referee

DEEDS = {dice.PLACE: "place", dice.REMOVE: "remove", dice.REPLACE: "replace", dice.PASS: "pass"}


def cell_of(move):
    return divmod(move.cell, 6) if move.cell >= 0 else None


def positions(deals, players=2, line=5):
    """Every position of some random games, with a referee who has followed them."""
    position = Position("dice", players=players, settings={"line": line})
    for deal in range(deals):
        position.restart(deal)
        referee = Referee(players, dice.side_count(position.view), line=line)
        while not position.is_over:
            yield position, referee
            move = dice.random_move(position.view)
            event = {"seat": position.seat, "do": DEEDS[move.kind]}
            event["roll"] = [move.roll // 2, move.roll - move.roll // 2]
            referee.follow(event | ({"cell": cell_of(move)} if move.cell >= 0 else {}))
            position.play(move)


def worth(referee, chips, cell, side, full):
    """The summed worth of a side's live lines through a cell; `full` ends the scale."""
    scale = [0, *(16 / 4**gaps for gaps in range(referee.line - 3, -1, -1)), *full]
    owners = [
        [chips[each] for each in line if each in chips] for line in referee.lines_through(cell)
    ]
    return sum(scale[len(line)] for line in owners if set(line) <= {side})


@pytest.mark.parametrize(("players", "line"), [(2, 5), (3, 5), (4, 6)])
def test_moves_and_their_values_are_as_documented(players, line):
    for position, referee in positions(8, players, line):
        view, side, before = position.view, position.side, referee.chips
        moves = dice.legal_moves(view)
        allowed = referee.allowed(dice.rolled(view))
        assert {(DEEDS[move.kind], cell_of(move)) for move in moves} == allowed
        assert [dice.chip_at(view, cell) for cell in range(36)] == [
            before.get(cell, dice.EMPTY) for cell in referee.numbers
        ]
        for move in moves:
            if (cell := cell_of(move)) is None:
                assert dice.gain(view, move) == dice.block(view, move) == 0
                continue
            cleared = {each: owner for each, owner in before.items() if each != cell}
            removes = move.kind == dice.REMOVE
            old, new = (before, cleared) if removes else (cleared, cleared | {cell: side})
            assert dice.wins(view, move) == (not removes and bool(referee.lines_made(cell, side)))
            if not dice.wins(view, move):
                mine = [worth(referee, chips, cell, side, [128]) for chips in (old, new)]
                assert dice.gain(view, move) == mine[1] - mine[0]
            rivals = [before[cell]] if removes else set(range(referee.sides)) - {side}
            assert dice.block(view, move) == sum(
                worth(referee, before, cell, rival, [1e6]) - worth(referee, new, cell, rival, [1e6])
                for rival in rivals
            )


def test_every_strategy_but_random_takes_a_win():
    kinds = set()
    for position, _ in positions(150):
        if winning := [move for move in position.legal_moves() if dice.wins(position.view, move)]:
            kinds.add(winning[0].kind)
            for entrant in ("greedy", "blocking", "blocking:defend=1e9"):
                assert position.choose(entrant) in winning
    assert kinds == {dice.PLACE, dice.REPLACE}


def test_the_board_as_a_strategy_sees_it():
    view = Position("dice").view
    assert [dice.number_at(view, cell) for cell in (0, 7, 14)] == [2, 7, 12]
    assert [dice.is_safe(view, cell) for cell in (0, 7, 14)] == [True, False, True]
    assert [dice.hit_chance(view, cell) for cell in (0, 7, 14)] == [3 / 36, 8 / 36, 3 / 36]
    with pytest.raises(ValueError, match="no such cell"):
        dice.number_at(view, 36)
    with pytest.raises(ValueError, match="has none"):
        dice.block(view, dice.Move(dice.REMOVE, 10, 7))


def test_an_illegal_move_is_refused_in_words():
    position = Position("dice")
    assert f"blue rolls {dice.rolled(position.view)} " in str(position)
    with pytest.raises(InputError, match="remove at B2 on a roll of 10"):
        position.play(dice.Move(dice.REMOVE, 10, 7))
    with pytest.raises(InputError, match="cell=4096"):
        position.play(dice.Move(dice.PLACE, 7, 4096))


def test_the_manuals_example_plays():
    manual = (Path(__file__).parents[3] / "docs" / "bots.md").read_text(encoding="utf-8")
    Path("example.py").write_text(manual.split("```python")[-2].split("```")[0])
    position = Position("dice")
    while not position.is_over:
        position.play(position.choose("./example.py"))
    assert position.winner is not None
