"""The lines that begin and end the replay of any game."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rich.console import RenderableType
from rich.padding import Padding
from rich.text import Text

from seqsim.games.display.board_picture import COLOURS
from seqsim.games.spec import Transcript
from seqsim.wording import counted

_INDENT = 8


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
    turns = counted(transcript["turns"], "turn")

    def named(side: int) -> str:
        return f"{transcript['entrants'][side]} ({side_names[side]})"

    match transcript["end"]:
        case "won":
            sentence = f"{named(transcript['winner'])} wins after {turns}."
        case "forfeit":
            who, cause = named(transcript["forfeiter"]), transcript["cause"]
            sentence = f"{who} forfeits after {turns} ({cause}): {transcript['detail']}"
        case "tie":
            sentence = f"A tie after {turns}."
        case _:
            sentence = f"A draw: nobody had won after {turns}."
    return Text(f"{sentence}\n", style="bold")
