"""The lines of a replay that games share."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from rich.console import RenderableType
from rich.padding import Padding
from rich.text import Text

from seqsim.games.display.board_picture import COLOURS, BoardPicture, Cell, colour_name
from seqsim.games.spec import Transcript
from seqsim.wording import counted, listed

_INDENT = 8

LAST_MOVE = "[]"


def colours_of(transcript: Transcript) -> tuple[str, ...]:
    """Each side's. Only a person's game has any but the usual ones."""
    return tuple(transcript.get("colours", COLOURS[: len(transcript["entrants"])]))


def title(transcript: Transcript, rules_name: str) -> Text:
    """Which game this is."""
    return Text(f"Game {transcript['game']} of {rules_name}", style="bold")


def printed(*events: Mapping[str, Any]) -> Iterator[RenderableType]:
    """What a strategy printed as it chose these moves, or as it forfeited this game."""
    for event in events:
        for line in event.get("printed", "").splitlines():
            shown = "".join(each if each.isprintable() else " " for each in line)
            yield Padding(Text(f"> {shown}", style="italic"), (0, 0, 0, _INDENT), expand=False)


def ending(transcript: Transcript, side_names: Sequence[str]) -> Text:
    """How it ended. `side_names` are what the replay calls the sides."""
    return Text(f"{' '.join(ending_sentences(transcript, side_names))}\n", style="bold")


def ending_sentences(transcript: Transcript, side_names: Sequence[str]) -> list[str]:
    """The result, and then the cause of any forfeit."""
    turns = counted(transcript["turns"], "turn")
    names = list(map("{} ({})".format, transcript["entrants"], side_names))
    match transcript["end"]:
        case "won":
            last = transcript["events"][-1]["do"] if transcript.get("hands") else ""
            why = ", when the cards ran out" * (last in ("take", "pass"))
            winner = names[transcript["winner"]]
            wins = f"Y{winner[1:]} win" if winner.startswith("you (") else f"{winner} wins"
            return [f"{wins} after {turns}{why}."]
        case "forfeit":
            loser = names.pop(transcript["forfeiter"])
            gain = "gets" if len(names) == 1 else "share"
            return [
                f"{listed(names)} {gain} the point: {loser} forfeits after {turns}.",
                f"Its fault ({transcript['cause']}): {transcript['detail']}",
            ]
        case "tie":
            return [f"A tie after {turns}."]
    return [f"A draw: nobody had won after {turns}."]


def player_name(seat: int, players: int, colours: Sequence[str]) -> Text:
    """'blue', or in a team 'blue 2'. `colours` has one for each side."""
    number = f" {seat // len(colours) + 1}" if players > len(colours) else ""
    return Text.assemble(colour_name(colours[seat % len(colours)]), number)


class FollowedBoard:
    """Follows the chips through a game's events. `colours` has one for each side."""

    def __init__(self, faces: Sequence[Sequence[str]], colours: Sequence[str]) -> None:
        self._faces, self._colours = faces, colours
        self._chips: dict[Cell, str] = {}
        self._locked: set[Cell] = set()
        self._last: Cell | None = None

    def follow(self, event: Mapping[str, Any]) -> None:
        """Takes in the next event."""
        self.lock([*event.get("locks", ()), *event.get("relocks", ())])
        self._locked -= {(row, column) for row, column in event.get("unlocks", ())}
        if event["do"] == "pass":
            self._last = None
        if "cell" not in event:
            return
        cell = self._last = (event["cell"][0], event["cell"][1])
        if event["do"] == "remove":
            del self._chips[cell]
        else:
            self._chips[cell] = self._colours[event["seat"] % len(self._colours)]
        if event["do"] == "claim":
            self.lock([cell])

    def lock(self, cells: Iterable[Sequence[int]]) -> None:
        """Shows the chips on these cells in capitals from now on."""
        self._locked.update((row, column) for row, column in cells)

    def picture(self) -> BoardPicture:
        """The board now, with the last move marked."""
        marks = {self._last: LAST_MOVE} if self._last else {}
        return BoardPicture(self._faces, dict(self._chips), frozenset(self._locked), marks)
