from rich.console import Console

from seqsim.games.board_picture import BoardPicture
from seqsim.games.rulebook import load_rules


def test_names_that_are_cut_short_still_differ():
    console = Console(width=80, color_system=None)
    with console.capture() as shown:
        console.print(BoardPicture(load_rules("states").faces()))
    names = {name for line in shown.get().splitlines()[1:] for name in line.split()[1:]}
    assert len(names) == 50 and {"Ala", "Als"} <= names
