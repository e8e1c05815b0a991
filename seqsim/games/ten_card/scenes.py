"""The scenes of a game of ten-card sequence, from its events."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from seqsim.games.display.scenes import Card, Deed, Scene, Tabletop
from seqsim.games.spec import Transcript
from seqsim.games.ten_card.drawing import Events, deeds, rounds
from seqsim.games.ten_card.rules import TenCardRules
from seqsim.rules.cards import card_face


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
