"""Says what a move does, in the words of the game."""

from collections import Counter
from collections.abc import Iterator, Sequence

from seqsim.engine.board.helpers import (
    gaps,
    is_live,
    line_cell,
    lines_needing,
    lines_through,
    nth_line_through,
)
from seqsim.engine.board.state import EMPTY
from seqsim.engine.table import NONE
from seqsim.games.sequence.helpers import (
    finishes,
    heart_gaps,
    in_heart,
    is_jack,
    line_gain,
    spaces_of,
    undoes,
    unseen,
)
from seqsim.games.sequence.play.state import PASS, PLACE, REMOVE, REMOVER, TAKE, WILD, Move
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.rules.cards import card_face
from seqsim.wording import counted, listed

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_LINES = {2: "pair", 3: "three", 4: "four", 5: "five"}
_MOST_GAPS = 10  # As far as `lines_needing` counts.


def reason_for(
    stepper: SequenceStepper, move: Move, colours: Sequence[str], whose: str = "your"
) -> str:
    """What a legal move does, such as "breaks green's four". `colours` has one for each side."""
    if move.kind == PASS:
        return "no card can be played"
    if move.kind == TAKE:
        use = use_of(stepper, stepper.table.seat, stepper.cards[move.card])
        return use.removeprefix(", which ") or "is of little use yet"
    heart = _at_the_heart(stepper, move, colours)
    if heart.endswith("wins"):
        return heart
    if move.kind == REMOVE:
        return listed(
            filter(None, (heart, _breaking(stepper, move, colours), _reopening(stepper, move)))
        )
    finished = finishes(stepper.view, move)
    needed = int(stepper.table.goals[stepper.table.side]) - int(
        stepper.table.sequences[stepper.table.side]
    )
    if finished >= needed:
        return f"{_finishing(stepper, needed, whose)} and wins"
    built = _finishing(stepper, finished, whose) if finished else _building(stepper, move.cell)
    effects = [
        effect for effect in (heart, built, _blocking(stepper, move.cell, colours)) if effect
    ]
    if effects:
        return listed(effects)
    is_open = any(_lines_needing(stepper, move.cell, stepper.table.side).values())
    return "starts a line" if is_open else "spends a card that is of little use"


def _at_the_heart(stepper: SequenceStepper, move: Move, colours: Sequence[str]) -> str:
    for side in range(stepper.table.sides * in_heart(stepper.view, move.cell)):
        missing, is_own = heart_gaps(stepper.view, side), side == stepper.table.side
        if is_own and missing in (1, 2, 3):
            return (
                "takes the heart and wins" if missing == 1 else f"makes {5 - missing} in the heart"
            )
        if not is_own and missing in (1, 2):
            return f"spoils {colours[side]}'s heart"
    return ""


def what_follows(stepper: SequenceStepper, better: Move, played: Move) -> str:
    """What one move has over another beyond what it does at once, to follow its reason."""
    if played.kind == TAKE:
        return ""
    view, card = stepper.view, card_face(stepper.cards[played.card]) if played.card != NONE else ""
    if card and is_jack(view, played.card) and not is_jack(view, better.card):
        return f", and saves the {card} for later"
    if better.kind == REMOVE and (held := _card_for(stepper, better.cell)):
        return f", and the {held} in hand can then take that space"
    if better.kind != PLACE or played.kind != PLACE or _does_more(stepper, better, played):
        return ""
    (reach, cards), (other_reach, _) = (_follow_up(stepper, move) for move in (better, played))
    if cards and reach > other_reach:
        return f", and the {listed(cards)} in hand can make that line a {_line(reach)}"
    side, sides = stepper.table.side, range(stepper.table.sides)
    own, other = (_open_lines(stepper, move.cell, [side]) for move in (better, played))
    rivals = [each for each in sides if each != side]
    shut, other_shut = (_open_lines(stepper, move.cell, rivals) for move in (better, played))
    coming, other_coming = (_copies_to_come(stepper, move) for move in (better, played))
    if own - other >= max(shut - other_shut, 1):
        return f", and adds to {counted(own, 'line')} already begun, instead of {other or 'none'}"
    if shut > other_shut:
        return (
            f", and spoils {counted(shut, 'line')} of a rival's, instead of {other_shut or 'none'}"
        )
    if coming > other_coming:
        cards_left = counted(coming, "card")
        return f", on a line for which {cards_left} can still come, instead of {other_coming}"
    if better.card != played.card:
        return f", and keeps the {card}, which can be played later"
    return ", and leaves the card's other space, which matters less, to whoever has its twin"


def _card_for(stepper: SequenceStepper, cell: int) -> str:
    """The card of a space, if the seat to move holds it."""
    card = int(stepper.layout.card_at[cell])
    return card_face(stepper.cards[card]) if stepper.table.in_hand[card, stepper.table.seat] else ""


def _does_more(stepper: SequenceStepper, better: Move, played: Move) -> bool:
    """Whether it builds or blocks a longer line than the other move does at all."""
    own, other = (
        (_fullest_line(stepper, move.cell, stepper.table.side), blocked_by(stepper, move))
        for move in (better, played)
    )
    return max(own) > max(other) and max(own) >= min(_LINES)


def use_of(stepper: SequenceStepper, seat: int, card: str) -> str:
    """What a card that a seat has drawn is good for, to follow its name, if that is plain."""
    number, side = stepper.cards.index(card), seat % stepper.table.sides
    if power := {WILD: "goes anywhere", REMOVER: "removes a chip"}.get(
        stepper.layout.power[number]
    ):
        return f", which {power}"
    cells = [cell for cell in spaces_of(stepper.view, number) if stepper.table.owner[cell] == EMPTY]
    uses = [
        (_fullest_line(stepper, cell, each), each == side, stepper.cell_name(cell))
        for cell in cells
        for each in range(stepper.table.sides)
    ]
    for cell in cells:
        sides = range(stepper.table.sides * in_heart(stepper.view, cell))
        if any(heart_gaps(stepper.view, each) > 0 for each in sides):
            return f", which goes in the heart at {stepper.cell_name(cell)}"
    chips, is_own, where = max(uses, default=(0, False, ""))
    if chips < min(_LINES):
        return ""
    if is_own and chips == stepper.layout.line - 1:
        return f", which finishes a Sequence at {where}"
    return f", which {'adds to' if is_own else 'can block'} a {_line(chips)} at {where}"


def _lines_on(stepper: SequenceStepper, cell: int, side: int) -> Iterator[tuple[int, list[int]]]:
    """For each live line of a side through a cell: its filled spaces, and its other gaps' cards."""
    view, length = stepper.view, stepper.layout.line
    for at in range(lines_through(view, cell)):
        if is_live(view, line := nth_line_through(view, cell, at), side):
            cells = (line_cell(view, line, place) for place in range(length))
            empty = [it for it in cells if it != cell and stepper.table.owner[it] == EMPTY]
            yield length - len(empty), [int(stepper.layout.card_at[it]) for it in empty]


def _follow_up(stepper: SequenceStepper, move: Move) -> tuple[int, list[str]]:
    """How long the rest of the hand can make a line through a move's cell, and with which cards."""
    held = Counter(map(stepper.cards.index, stepper.hand_of(stepper.table.seat)))
    held[move.card] -= 1
    options = (
        (chips + len(cards), [card_face(stepper.cards[card]) for card in cards])
        for chips, gaps_cards in _lines_on(stepper, move.cell, stepper.table.side)
        for cards in [list((Counter(gaps_cards) & held).elements())]
    )
    return max(options, default=(0, []))


def _open_lines(stepper: SequenceStepper, cell: int, sides: list[int]) -> int:
    return sum(chips > 1 for side in sides for chips, _ in _lines_on(stepper, cell, side))


def _copies_to_come(stepper: SequenceStepper, move: Move) -> int:
    """The unseen cards that fit the fullest line through a move's cell."""
    _, cards = max(_lines_on(stepper, move.cell, stepper.table.side), default=(0, []))
    return sum(unseen(stepper.view, card) for card in set(cards) - {NONE})


def blocked_by(stepper: SequenceStepper, move: Move) -> int:
    """The most chips in an opposing line that a move spoils."""
    rivals = set(range(stepper.table.sides)) - {stepper.table.side}
    return 0 if move.kind == PASS else max(_fullest_line(stepper, move.cell, it) for it in rivals)


def _breaking(stepper: SequenceStepper, move: Move, colours: Sequence[str]) -> str:
    owner = int(stepper.table.owner[move.cell])
    if undone := undoes(stepper.view, move):
        return f"undoes {colours[owner]}'s Sequence{'s' * (undone > 1)}"
    chips = _fullest_line(stepper, move.cell, owner)
    if chips < min(_LINES):
        return f"takes off a {'lone ' * _is_alone(stepper, move.cell)}{colours[owner]} chip"
    return f"breaks {colours[owner]}'s {_line(chips)}"


def _is_alone(stepper: SequenceStepper, cell: int) -> bool:
    """Whether a chip touches no other of its colour."""
    owners, width = stepper.table.owner, stepper.layout.width
    return not any(
        max(abs(other // width - cell // width), abs(other % width - cell % width)) == 1
        for other in range(stepper.layout.cells)
        if owners[other] == owners[cell]
    )


def _reopening(stepper: SequenceStepper, move: Move) -> str:
    view, side = stepper.view, stepper.table.side
    lines = (nth_line_through(view, move.cell, at) for at in range(lines_through(view, move.cell)))
    freed = [gaps(view, line, side) for line in lines if line_gain(view, move, line)]
    missing = min(freed, default=stepper.layout.line)
    chips = stepper.layout.line - missing
    return f"reopens a {_line(chips)}" if missing <= 2 and chips >= min(_LINES) else ""


def _finishing(stepper: SequenceStepper, finished: int, whose: str) -> str:
    if stepper.table.goals[stepper.table.side] == 1:
        return f"finishes {whose} Sequence"
    made = int(stepper.table.sequences[stepper.table.side])
    ordinals = listed(_ORDINALS[made : made + finished])
    return f"finishes {whose} {ordinals} Sequence{'s' * (finished > 1)}"


def _building(stepper: SequenceStepper, cell: int) -> str:
    chips = _fullest_line(stepper, cell, stepper.table.side) + 1
    return f"makes a {_line(chips)}" if chips >= min(_LINES) else ""


def _blocking(stepper: SequenceStepper, cell: int, colours: Sequence[str]) -> str:
    rivals = [side for side in range(stepper.table.sides) if side != stepper.table.side]
    rival = max(rivals, key=lambda side: _fullest_line(stepper, cell, side))
    chips = _fullest_line(stepper, cell, rival)
    return f"blocks {colours[rival]}'s {_line(chips)}" if chips >= min(_LINES) else ""


def _lines_needing(stepper: SequenceStepper, cell: int, side: int) -> dict[int, int]:
    """How many of a side's live lines through a cell have each number of gaps."""
    counts = range(min(stepper.layout.line, _MOST_GAPS) + 1)
    return {missing: lines_needing(stepper.view, cell, side, missing) for missing in counts}


def _fullest_line(stepper: SequenceStepper, cell: int, side: int) -> int:
    """The most spaces that count for a side in one of its live lines through a cell."""
    found = _lines_needing(stepper, cell, side)
    return max((stepper.layout.line - missing for missing in found if found[missing]), default=0)


def _line(chips: int) -> str:
    return _LINES.get(chips, f"line of {chips}")
