"""The guide's six tips, and the follower and the control that put each to the test."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from seqsim.errors import InputError
from seqsim.games.sequence.rules import FREE, SequenceRules
from seqsim.games.spec import find_game
from seqsim.rules.model import Rules
from seqsim.studies.plan import Comparison, StudyPlan, run_name

Player = Literal["beginner", "expert"]
Tip = Annotated[int, Field(ge=1, le=6)]

FOLLOWER, CONTROL = "follower", "control"

TIPS = {
    1: "Play towards the corners",
    2: "Save two-eyed Jacks",
    3: "Break fours with one-eyed Jacks",
    4: "Build lines that cross",
    5: "Watch the discards",
    6: "Turn in dead cards",
}


class TipTrial(Comparison):
    """One reading of a tip, with its wording, so that a later report says what was played."""

    tip: Tip
    player: Player
    name: str
    reading: str


class TipsPlan(StudyPlan):
    """`study.json` for the tips. `skipped` says why a tip cannot apply under these rules."""

    kind: Literal["tips"] = "tips"
    comparisons: tuple[TipTrial, ...] = Field(min_length=1)
    skipped: dict[Tip, str] = Field(default_factory=dict)


@dataclass(frozen=True)
class Reading:
    """One exact meaning of a tip, and the parameters with which a player follows it or not."""

    tip: int
    player: Player
    name: str
    meaning: str
    follower: str = ""
    control: str = ""

    def entrants(self) -> tuple[str, str]:
        """The side that is changed, then the sides that it sits among."""
        follower, control = (
            f"{label}={self.player}:{parameters}".removesuffix(":")
            for label, parameters in ((FOLLOWER, self.follower), (CONTROL, self.control))
        )
        return (follower, control) if self.player == "beginner" else (control, follower)


_BEGINNER = (
    Reading(
        1,
        "beginner",
        "Count a corner as a chip",
        "A line through a corner counts one chip more. The control takes a corner for a space "
        "still to fill, though it sees a move that finishes a Sequence there.",
        "corners=true",
    ),
    Reading(
        1,
        "beginner",
        "Count corners and favour them",
        "A line through a corner counts one chip more, and is preferred to any other line of "
        "that length.",
        "corners=true,favour_corners=true",
    ),
    Reading(
        2,
        "beginner",
        "Save two-eyed Jacks to finish",
        "A two-eyed Jack is played only to finish a Sequence, or when nothing else can be. The "
        "control plays one whenever it makes a longer line than any other card would.",
        "save_two_eyed=true",
    ),
    Reading(
        2,
        "beginner",
        "Save Jacks to finish or block",
        "A two-eyed Jack is saved to finish a Sequence, but whoever holds one always fills "
        "the gap of an opposing four, with the gap's own card if possible, unless there is a win.",
        "save_two_eyed=true,block_fours=true",
    ),
    Reading(
        3,
        "beginner",
        "Break fours with one-eyed Jacks",
        "A one-eyed Jack always breaks an opposing four, unless there is a win to take. "
        "Otherwise it is played as the control plays it: to clear a line of its own.",
        "break_fours=true",
    ),
    Reading(
        4,
        "beginner",
        "Build lines that cross",
        "A move is worth its best line in each direction, added up, and each chip makes a line "
        "worth four times as much. The control sees only the best line of all.",
        "crossings=true",
    ),
    Reading(
        5,
        "beginner",
        "Avoid played-out gaps",
        "A line counts half for each gap whose cards are all in the discards, including the gap "
        "that a one-eyed Jack would open. Two such gaps cancel one chip.",
        "watch_discards=true",
    ),
    Reading(
        5,
        "beginner",
        "Also remove played-out chips",
        "Both players follow tip 3. The follower avoids played-out gaps, and breaks a four if it "
        "can at a chip whose cards are all in the discards, which only a two-eyed Jack can mend.",
        "break_fours=true,watch_discards=true",
        "break_fours=true",
    ),
    Reading(
        6,
        "beginner",
        "Turn in dead cards",
        "A dead card is turned in at once. The control keeps it until it has no other move.",
        "hand.keep_dead=false",
    ),
)
_EXPERT = (
    Reading(
        1,
        "expert",
        "Count a corner as a chip",
        "In weighing lines, its own and opposing ones, the control takes a free corner for a "
        "space still to fill. It still takes a win there, and stops a four that would lose.",
        control="corners=false",
    ),
    Reading(
        2,
        "expert",
        "Save two-eyed Jacks",
        "The follower keeps a two-eyed Jack to finish a Sequence or to make or block a four, and "
        "weighs even those against keeping it. The control puts no price on one and makes no "
        "plans for it, so plays it as soon as that is the best move.",
        control="save_two_eyed=false",
    ),
    Reading(
        3,
        "expert",
        "Break fours with one-eyed Jacks",
        "The follower stops a four that would lose the game, and weighs breaking any other. The "
        "control never uses a one-eyed Jack on a four while it has another move, but still blocks "
        "with other cards and breaks shorter lines.",
        control="break_fours=false",
    ),
    Reading(
        4,
        "expert",
        "Build lines that cross",
        "Both in building and in blocking, the control values a move by its best direction "
        "alone. The follower counts the other directions too.",
        control="crossings=false",
    ),
    Reading(
        5,
        "expert",
        "Watch the discards",
        "The follower weighs every gap by the copies of its card that are left, so it also knows "
        "when it holds the last. The control supposes that any copy outside its hand may come.",
        control="watch_discards=false",
    ),
    Reading(
        6,
        "expert",
        "Turn in dead cards",
        "The control keeps a dead card until it has no other move.",
        control="hand.keep_dead=true",
    ),
)
# Taking the quick and the slow player by turns keeps the forecast of the time left fair.
READINGS = sorted([*_BEGINNER, *_EXPERT], key=lambda reading: reading.tip)


def plan_tips(rules: Rules, games: int) -> tuple[TipsPlan, list[Reading]]:
    """The plan for these rules, and the reading behind each of its comparisons."""
    if not isinstance(rules, SequenceRules):
        raise InputError(
            f"The tips are for Sequence, and {rules.name} is {find_game(rules.game).title}. "
            "Give --rules an edition of Sequence, or leave it out."
        )
    skipped = idle_tips(rules)
    readings = [each for each in READINGS if each.tip not in skipped and _has_control(each, rules)]
    trials = tuple(
        TipTrial(
            run=run_name(number, "tip", each.tip, each.player),
            tip=each.tip,
            player=each.player,
            name=each.name,
            reading=each.meaning,
        )
        for number, each in enumerate(readings, 1)
    )
    return TipsPlan(games=games, comparisons=trials, skipped=skipped), readings


def _has_control(reading: Reading, rules: SequenceRules) -> bool:
    """The expert's switch only makes it overlook corners that are free."""
    return (reading.tip, reading.player) != (1, "expert") or rules.corners == "free"


def idle_tips(rules: SequenceRules) -> dict[int, str]:
    """Why each tip that cannot apply under these rules cannot."""
    names = [name for row in rules.board for name in row]
    lines = rules.geometry.lines
    has_corners = any(names[cell] == FREE for line in lines for cell in line)
    has_wild, has_remover = (
        any(rules.deck[card] for card in cards) for cards in (rules.wild, rules.remove)
    )
    reasons = [
        (1, not has_corners, "no line has a free space"),
        (1, has_corners and rules.corners == "blocked", "the corners are blocked"),
        (2, not has_wild, "the deck has no two-eyed Jacks"),
        (3, not has_remover, "the deck has no one-eyed Jacks"),
        (4, not _can_cross(lines), "no two lines cross on this board"),
        (5, not has_remover, "without one-eyed Jacks, no space opens up again"),
        (6, not rules.exchange, "dead cards cannot be turned in"),
    ]
    return {tip: reason for tip, is_idle, reason in reasons if is_idle}


def _can_cross(lines: Sequence[Sequence[int]]) -> bool:
    """Lines in two directions always meet somewhere, and the step along a line tells its own."""
    return len({line[1] - line[0] for line in lines}) > 1
