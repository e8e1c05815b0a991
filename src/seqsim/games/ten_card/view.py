"""A game of ten-card sequence for the terminal and for the browser, from its events."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count, groupby
from typing import Any

from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.text import Text

from seqsim.games.display.scenes import Card, Deed, Scene, Tabletop
from seqsim.games.display.transcript import ending, printed, title
from seqsim.games.spec import Transcript
from seqsim.games.ten_card.rules import TenCardRules
from seqsim.rules.cards import card_face
from seqsim.wording import listed

Events = Sequence[Mapping[str, Any]]
Slots = list[str | None]  # None for a card that is face down.

KEY = "Slots run from the ace, top left, to the ten. ··· is face down; K♠→4 puts a King in slot 4."

_ROW = 5
_FACE_DOWN = "···"
_SUIT_STYLES = {"S": "color(16)", "C": "color(16)", "H": "color(160)", "D": "color(160)"}
_VERBS = {"draw": "draws", "take": "takes", "place": "places", "discard": "discards"}


def _player(seat: int) -> str:
    return f"seat {seat}"


def _card(name: str | None) -> Text:
    if name is None:
        return Text(_FACE_DOWN, style="color(153) on color(24)")
    return Text(f"{card_face(name):>3}", style=f"{_SUIT_STYLES[name[-1]]} on color(254)")


def _layouts(layouts: Sequence[Slots]) -> RenderableType:
    blocks = []
    for seat, slots in enumerate(layouts):
        rows = [slots[start : start + _ROW] for start in range(0, len(slots), _ROW)]
        lines = [Text(" ").join(map(_card, row)) for row in rows]
        blocks.append(Text("\n").join([Text(_player(seat), style="bold"), *lines]))
    return Columns(blocks, padding=(0, 4))


def draw_position(
    layouts: Sequence[Slots], top: str | None, seat: int, held: str | None
) -> RenderableType:
    """Everyone's slots, the top discard, and the card that the seat to move holds."""
    discards = f"The top discard is {card_face(top)}" if top else "There are no discards"
    task = f"holds {card_face(held)}" if held else "is to move"
    return Group(_layouts(layouts), Text(f"{discards}; {_player(seat)} {task}."))


def deeds(turn: Events) -> str:
    """A turn in words, as in 'draws 7♥, places 7♥ K♠→4, discards J♦'."""
    phrases = []
    for deed, events in groupby(turn, key=lambda event: event["do"]):
        if deed == "reshuffle":
            phrases.append("rebuilds the pile")
        else:
            phrases.append(" ".join([_VERBS[deed], *map(_played_card, events)]))
    return ", ".join(phrases)


def _played_card(event: Mapping[str, Any]) -> str:
    is_wild = event["do"] == "place" and event["card"].startswith("K")
    return card_face(event["card"]) + (f"→{event['slot']}" if is_wild else "")


def rounds(events: Events) -> Iterator[tuple[Events, Events]]:
    """Each round's deals and its play, of which a forfeit may leave none."""
    stretches = (list(each) for _, each in groupby(events, key=lambda event: event["do"] == "deal"))
    for deals in stretches:
        yield deals, next(stretches, [])


def _draw_round(
    deals: Events, play: Events, numbers: Iterator[int], every_move: bool
) -> Iterator[RenderableType]:
    layouts: list[Slots] = [[None] * len(deal["cards"]) for deal in deals]
    sizes = listed(len(slots) for slots in layouts)
    yield Text(f"Round {deals[0]['round']}, with {sizes} slots", style="bold")
    for seat, events in groupby(play, key=lambda event: event["seat"]):
        turn = list(events)
        for event in turn:
            if event["do"] == "place":
                layouts[seat][event["slot"] - 1] = event["card"]
        yield Text.assemble(
            (f"{next(numbers):>4}  ", "dim"),
            f"{_player(seat)} {deeds(turn)}",
            (" and is finished" if all(layouts[seat]) else "", "bold"),
        )
        yield from printed(*turn)
        if every_move:
            yield from (_layouts(layouts), Text())
    if not every_move:
        yield from (Text(), _layouts(layouts), Text())


def draw_game(
    rules: TenCardRules, transcript: Transcript, every_move: bool
) -> Iterator[RenderableType]:
    """Every turn, and the slots at the end of each round or after every turn."""
    players = [_player(seat) for seat in range(transcript["players"])]
    yield title(transcript, rules.name)
    for player, entrant in zip(players, transcript["entrants"], strict=True):
        yield Text(f"{player} is {entrant}")
    yield Text()
    numbers = count(1)
    for deals, play in rounds(transcript["events"]):
        yield from _draw_round(deals, play, numbers, every_move)
    yield Text(KEY, style="dim")
    if transcript["end"] == "tie":
        left = zip(players, transcript["slots_left"], strict=True)
        yield Text(f"The point is shared by {listed(name for name, slots in left if not slots)}.")
    yield from printed(transcript)
    yield ending(transcript, players)


def scenes(rules: TenCardRules, transcript: Transcript) -> Iterator[Scene]:
    """The first deal, and then each turn. A later deal is shown with its round's first turn."""
    yield Scene((), Tabletop(slots=[_face_down(rules.slots)] * transcript["players"]))
    for deals, play in rounds(transcript["events"]):
        yield from _round(deals, play)


def _round(deals: Events, play: Events) -> Iterator[Scene]:
    slots = [_face_down(len(deal["cards"])) for deal in deals]
    discards: list[Card] = []
    for seat, events in groupby(play, key=lambda event: event["seat"]):
        turn, shown = list(events), slots.copy()
        for event in turn:
            if event["do"] == "take":
                discards.pop()
            elif event["do"] == "discard":
                discards.append(Card(card_face(event["card"])))
            elif event["do"] == "reshuffle":
                del discards[:-1]
        shown[seat] = _filled(slots[seat], turn)
        slots[seat] = tuple(card._replace(is_new=False) for card in shown[seat])
        words = deeds(turn) + (" and is finished" if all(card.face for card in slots[seat]) else "")
        printed = "".join(event.get("printed", "") for event in turn)
        table = Tabletop(slots=shown, discard=discards[-1] if discards else None)
        yield Scene([Deed(seat, words, printed)], table, stage=f"Round {deals[0]['round']}")


def _face_down(count: int) -> tuple[Card, ...]:
    return tuple(Card("", str(slot)) for slot in range(1, count + 1))


def _filled(slots: Sequence[Card], turn: Events) -> tuple[Card, ...]:
    cards = list(slots)
    for event in turn:
        if event["do"] == "place":
            slot, is_wild = event["slot"], event["card"].startswith("K")
            note = f"as {slot}" if is_wild else ""
            cards[slot - 1] = Card(card_face(event["card"]), note, is_new=True)
    return tuple(cards)
