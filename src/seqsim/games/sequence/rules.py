"""The keys of Sequence's rules, the handicaps that change them, and what makes them playable."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from statistics import mode
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from seqsim.engine.board.geometry import Geometry
from seqsim.engine.limits import BOARD_SIDES, MAX_BOARD_SIDE, MAX_SEATS
from seqsim.errors import InputError
from seqsim.games.sequence.constants import (
    MAX_CARD_KINDS,
    MAX_CARDS,
    MAX_GOAL,
    MAX_HAND,
    MAX_SPECIAL_KINDS,
)
from seqsim.games.spec import Seats
from seqsim.rules.cards import (
    card_face,
    card_reader,
    cell_name,
    folded,
    parse_card,
    place_in_deck,
    standard_names,
)
from seqsim.rules.grid import MisplacedCardError, Notation, read_cells
from seqsim.rules.model import Rules, Whole
from seqsim.wording import counted, listed

FREE = "**"
MAX_CHIPS = 1000
MIN_LINE = 3
MAX_DRAFT = 20

_FREE_SPELLINGS = {"", "*", FREE, "***", "free", "free space", "★"}
_MOST_CARDS_LISTED = 6

_Players = Annotated[Whole, Field(ge=2, le=MAX_SEATS)]
_Sides = Annotated[Whole, Field(ge=2, le=BOARD_SIDES)]
_Hand = Annotated[Whole, Field(ge=1)]
_Goal = Annotated[Whole, Field(ge=1, le=MAX_GOAL)]
_Chips = Annotated[Whole, Field(ge=1, le=MAX_CHIPS)]
_Sizes = int | dict[int, int] | tuple[int, ...]

HAND = "handicap.hand"
GOAL = "handicap.goal"


class SequenceRules(Rules):
    """Sequence on any board. A card's number is its position in `deck`."""

    keys_for_another_board: ClassVar[Mapping[str, object]] = {"own_layout": False}

    hand: _Hand | dict[_Players, _Hand] | tuple[_Hand, ...] = Field(
        description="Cards in a hand: one number, a table by the number of players, or a list "
        "with one for each side."
    )
    goal: _Goal | dict[_Sides, _Goal] | tuple[_Goal, ...] = Field(
        description="Sequences needed to win: one number, a table by the number of sides, or a "
        "list with one for each side."
    )
    line: Whole = Field(ge=MIN_LINE, le=MAX_BOARD_SIDE, description="Spaces in a Sequence.")
    corners: Literal["free", "claimed", "blocked"] = Field(
        "free",
        description='Whom the ** spaces count for: "free" (every side), "claimed" (a side that '
        'gives up a turn for one) or "blocked" (nobody).',
    )
    announce: bool = Field(
        False, description="Whether a Sequence counts only once its maker has called it out."
    )
    locks: bool = Field(
        True, description="Whether the chips of a finished Sequence are safe from being removed."
    )
    exchange: bool = Field(True, description="Whether a dead card may be turned in for a new one.")
    draft: Whole = Field(
        0,
        ge=0,
        le=MAX_DRAFT,
        description="Cards that lie face up. A player takes one of them in place of drawing.",
    )
    heart: bool = Field(False, description="Whether holding the four centre spaces wins.")
    reshuffle: bool = Field(
        True, description="Whether the discards make a new pile. If not, the cards can run out."
    )
    overlap: bool = Field(
        True,
        description="Whether nine in a row are two Sequences even if the middle ones were locked "
        "first.",
    )
    chips: _Chips | tuple[_Chips, ...] = Field(
        (), description="Chips for a side: one number, one for each side, or [] for no limit."
    )
    # Fields are checked in order, and the next three are read in terms of the deck.
    deck: dict[str, Annotated[Whole, Field(ge=0)]] = Field(
        description="Every card and its copies, those in wild and remove included."
    )
    wild: tuple[str, ...] = Field(
        max_length=MAX_SPECIAL_KINDS, description="Cards that put a chip on any empty space."
    )
    remove: tuple[str, ...] = Field(
        max_length=MAX_SPECIAL_KINDS, description="Cards that remove an opposing chip."
    )
    board: tuple[tuple[str, ...], ...] = Field(
        description="The card on each space, row by row; ** is a free space."
    )
    own_layout: bool = Field(
        False, description="Whether the board is seqsim's own layout and not a published one."
    )

    @field_validator("corners", mode="before")
    @classmethod
    def _in_any_case(cls, corners: object) -> object:
        return folded(corners) if isinstance(corners, str) else corners

    @field_validator("hand", "goal")
    @classmethod
    def _in_key_order(cls, sizes: _Sizes) -> _Sizes:
        if sizes in ((), {}):
            raise InputError("give a number, or one for each side, as in [3, 2].")
        return dict(sorted(sizes.items())) if isinstance(sizes, dict) else sizes

    @field_validator("deck")
    @classmethod
    def _in_standard_order(cls, deck: dict[str, int]) -> dict[str, int]:
        if not 0 < len(deck) <= MAX_CARD_KINDS or sum(deck.values()) > MAX_CARDS:
            raise InputError(
                f"list 1 to {MAX_CARD_KINDS} kinds of card and at most {MAX_CARDS:,} cards, "
                f"not {len(deck):,} and {sum(deck.values()):,}."
            )
        if clashes := _FREE_SPELLINGS.intersection(map(folded, deck)):
            raise InputError(f"'{min(clashes)}' means a free space. Give the card another name.")
        copies = zip(standard_names(deck), deck.values(), strict=True)
        return dict(sorted(copies, key=lambda entry: place_in_deck(entry[0])))

    @field_validator("wild", "remove")
    @classmethod
    def _from_the_deck(cls, cards: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        if "deck" not in info.data:
            return cards
        try:
            names = {parse_card(card, info.data["deck"]) for card in cards}
        except InputError as error:
            raise InputError(
                f"{error} A deck in a file must list every card, and {info.field_name} takes "
                'cards from it, or []. To change just one card, quote the key: "deck.JD" = 0.'
            ) from None
        if both := names.intersection(info.data.get("wild", ())):
            raise InputError(f"{listed(sorted(both))} cannot be in both wild and remove.")
        return tuple(sorted(names, key=place_in_deck))

    @field_validator("board")
    @classmethod
    def _of_deck_cards(
        cls, board: tuple[tuple[str, ...], ...], info: ValidationInfo
    ) -> tuple[tuple[str, ...], ...]:
        if not {"deck", "wild", "remove"} <= info.data.keys():
            return board
        return read_cells(board, Notation(cls.cell_reader(info.data)))

    @model_validator(mode="after")
    def _check_playable(self) -> Self:
        if max(self.side_counts) > BOARD_SIDES:
            raise InputError(f"side_counts: Sequence has at most {BOARD_SIDES} sides.")
        self._check_lines()
        height, width = len(self.board), len(self.board[0])
        centre = {self.board[cell // width][cell % width] for cell in self.heart_cells}
        if self.heart and (height % 2 or width % 2 or FREE in centre):
            raise InputError(
                f"heart: this board of {height} by {width} has no four cards at its centre. "
                "Set heart=false, or give it an even number of rows and of columns."
            )
        if not (self.overlap or self.locks):
            raise InputError("overlap: it can be false only with locks. Set one of them to true.")
        self.table()
        sizes = self.hand.values() if isinstance(self.hand, dict) else self.hand
        largest = sizes if isinstance(sizes, int) else max(sizes)
        if largest > MAX_HAND:
            raise InputError(f"hand: a hand holds at most {MAX_HAND} cards, not {largest}.")
        return self

    def _check_lines(self) -> None:
        usable_free_spaces = {"free": self.line, "claimed": 1, "blocked": 0}[self.corners]
        names = [name for row in self.board for name in row]
        lines = self.geometry.lines
        free_spaces = [[names[cell] for cell in line].count(FREE) for line in lines]
        if not any(count <= usable_free_spaces for count in free_spaces):
            raise InputError(
                f"line: no line of {self.line} fits on this board of {len(self.board)} by "
                f"{len(self.board[0])} with {self.corners} corners. Give a shorter line."
            )
        if self.corners == "free" and self.line in free_spaces:
            line = [
                divmod(cell, len(self.board[0])) for cell in lines[free_spaces.index(self.line)]
            ]
            raise InputError(
                f"board: the free spaces from {cell_name(*line[0])} to {cell_name(*line[-1])} "
                "make a line with no chips. Put a card on one of them."
            )

    @property
    def geometry(self) -> Geometry:
        """The board's shape and lines."""
        return Geometry(len(self.board), len(self.board[0]), self.line)

    @property
    def heart_cells(self) -> list[int]:
        """The four at the centre, if they win."""
        row, width = len(self.board) // 2, len(self.board[0])
        corner = row * width + width // 2
        return [corner - width - 1, corner - width, corner - 1, corner] if self.heart else []

    def faces(self) -> list[list[str]]:
        """What each space shows."""
        corner = "##" if self.corners == "blocked" else FREE
        return [[corner if name == FREE else card_face(name) for name in row] for row in self.board]

    @classmethod
    def cell_reader(cls, keys: Mapping[str, Any]) -> Callable[[str], str]:
        """Reads a space as FREE or as an ordinary card of the deck."""
        read_card = card_reader(standard_names(keys["deck"]))
        special = {read_card(card): key for key in ("wild", "remove") for card in keys[key]}

        def read(text: str) -> str:
            if folded(text) in _FREE_SPELLINGS:
                return FREE
            card = read_card(text)
            if card in special:
                raise MisplacedCardError(
                    f"{card} is a Jack (it is listed in {special[card]}), so it has no space. "
                    f"Put an ordinary card or {FREE} there."
                )
            return card

        return read

    @classmethod
    def table_with(cls, keys: Mapping[str, Any], key: str, entry: str, value: object) -> object:
        """Lets `deck.jd` mean JD, and `hand.2` change one size where all were alike."""
        counts = {"hand": "player_counts", "goal": "side_counts"}.get(key)
        if counts and isinstance(keys[key], int) and isinstance(keys[counts], list | tuple):
            keys = {key: {str(count): keys[key] for count in keys[counts]}}
        if key == "deck" and isinstance(keys[key], Mapping):
            # A card that is new to the deck is a slip of the hand, unless it is made a Jack.
            jacks = [
                keys[name] for name in ("wild", "remove") if isinstance(keys[name], list | tuple)
            ]
            keys = {key: dict(zip(standard_names(keys[key]), keys[key].values(), strict=True))}
            entry = parse_card(entry, [*map(str, chain(*jacks)), *keys[key]])
        return super().table_with(keys, key, entry, value)

    def hands_for(self, players: int, sides: int) -> tuple[int, ...]:
        """The cards dealt to a player of each side."""
        return _for_each_side(self.hand, "hand", sides, players, "players")

    def goals_for(self, sides: int) -> tuple[int, ...]:
        """The Sequences that each side needs to win."""
        return _for_each_side(self.goal, "goal", sides, sides, "sides")

    def chips_for(self, side: int) -> int | None:
        """A side's chips, or None if they never run out."""
        if isinstance(self.chips, int):
            return self.chips
        return self.chips[side] if self.chips else None

    def needs_of(self, sides: int) -> list[str]:
        has_goal = isinstance(self.goal, int) or (
            isinstance(self.goal, dict) and sides in self.goal
        )
        has_chips = not (isinstance(self.chips, tuple) and 0 < len(self.chips) < sides)
        return (
            super().needs_of(sides) + ["goal=1"] * (not has_goal) + ["chips=50"] * (not has_chips)
        )

    def check_table(self, players: int, sides: int) -> None:
        """Raises InputError unless there are cards, chips and a goal for this table."""
        hands, cards = self.hands_for(players, sides), sum(self.deck.values())
        if sum(hands) * (players // sides) >= cards:
            dealt = listed(dict.fromkeys(hands), "or")
            raise InputError(
                f"hand: too few cards. Dealing {dealt} each to {players} players must leave one "
                f"to draw, and the deck has {cards}. Give a smaller hand or a larger deck."
            )
        if sum(hands) * (players // sides) + self.draft >= cards:
            raise InputError(f"draft: too few cards are left to lay {self.draft} face up.")
        self.goals_for(sides)
        if isinstance(self.chips, tuple) and 0 < len(self.chips) < sides:
            raise InputError(
                f"chips: there are chips for {counted(len(self.chips), 'side')}, not {sides}. "
                "List one number for each side, or give a single number for all."
            )

    def summary(self) -> list[str]:
        """The deck, and what wins."""
        wild, remove = (
            sum(self.deck[card] for card in cards) for cards in (self.wild, self.remove)
        )
        players, sides = self.table()
        return [
            f"Deck: {sum(self.deck.values()):,} cards of {len(self.deck)} kinds; "
            f"{wild} wild, {remove} that remove a chip.",
            f"Chips: {listed(self.chips_for(side) or 'no limit' for side in range(sides))}.",
            f"Corners: {sum(row.count(FREE) for row in self.board)}, {self.corners}.",
            f"With {players} players: {by_side(self.hands_for(players, sides), 'card')} each, and "
            f"{by_side(self.goals_for(sides), 'line')} of {self.line} to win.",
            *[f"{counted(self.draft, 'card')} face up, to take from."] * bool(self.draft),
            *["The four centre spaces win."] * self.heart,
            *["Nothing is reshuffled."] * (not self.reshuffle),
        ]

    def notices(self) -> list[str]:
        """Says if the layout is seqsim's own, and points out what may be slips in a board."""
        notices = super().notices()
        if self.own_layout:
            notices.append(
                "This board is seqsim's own layout, not the published one. To play the one in "
                "your box, type it into a spreadsheet, save it as CSV and pass it with --board."
            )
        spaces = Counter(card for row in self.board for card in row if card != FREE)
        playable = {*spaces, *self.wild, *self.remove}
        if dead := [card for card, copies in self.deck.items() if copies and card not in playable]:
            notices.append(f"Always dead, for want of a space on the board: {_some(dead)}.")
        usual = mode(spaces.values())
        if odd := [f"{card} has {count}" for card, count in spaces.items() if count != usual]:
            notices.append(f"The usual card has {counted(usual, 'space')}, but {_some(odd)}.")
        return notices


def by_side(sizes: Sequence[int], noun: str) -> str:
    """'7 cards', or where the sides differ, '5/7 cards'."""
    is_even = len(set(sizes)) == 1
    return counted(sizes[0], noun) if is_even else f"{'/'.join(map(str, sizes))} {noun}s"


def _for_each_side(sizes: _Sizes, key: str, sides: int, count: int, noun: str) -> tuple[int, ...]:
    if isinstance(sizes, int):
        return (sizes,) * sides
    if isinstance(sizes, tuple):
        if len(sizes) < sides:
            raise InputError(
                f"{key}: it is given for {counted(len(sizes), 'side')}, not {sides}. "
                "List one number for each side, or give a single number for all."
            )
        return sizes[:sides]
    if count not in sizes:
        raise InputError(f"{key}: none is given for {count} {noun}. Set {key}.{count}.")
    return (sizes[count],) * sides


def _some(cards: list[str]) -> str:
    more = len(cards) - _MOST_CARDS_LISTED
    return listed([*cards[:_MOST_CARDS_LISTED], f"{more} more"] if more > 0 else cards)


def hands_of(rules: SequenceRules, sides: int, seats: Seats) -> list[int]:
    """How many cards each seat is dealt."""
    usual = rules.hands_for(len(seats), sides)
    return [values.get(HAND, usual[seat % sides]) for seat, values in enumerate(seats)]


def goals_of(rules: SequenceRules, sides: int, seats: Seats) -> list[int]:
    """How many Sequences each side needs. One member's handicap is the whole team's."""
    usual = rules.goals_for(sides)
    return [max(_own_goals(seats[side::sides]), default=usual[side]) for side in range(sides)]


def check_handicaps(rules: SequenceRules, sides: int, seats: Seats) -> None:
    """Raises InputError if a team has two goals, or the hands take the whole deck."""
    for side in range(sides):
        if len(goals := _own_goals(seats[side::sides])) > 1:
            raise InputError(
                f"A team has one goal, but its members are given {listed(sorted(goals))}. "
                f"Keep one {GOAL}."
            )
    dealt, cards = sum(hands_of(rules, sides, seats)) + rules.draft, sum(rules.deck.values())
    if dealt >= cards:
        raise InputError(
            f"The hands take {dealt} cards, but the deck has {cards} and one must be left to "
            f"draw. Give a smaller {HAND}."
        )


def _own_goals(team: Seats) -> set[int]:
    return {values[GOAL] for values in team if GOAL in values}
