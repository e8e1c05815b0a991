"""The exact odds of ten-card sequence: the first card drawn, and the Kings in a layout."""

from fractions import Fraction

from seqsim.games.odds import Cards, Chance, Deck, Fact, Odds, OddsTable, card_draws
from seqsim.games.ten_card.constants import DECK_SIZE
from seqsim.games.ten_card.rules import TenCardRules
from seqsim.rules.cards import PLAYING_CARDS, RANKS
from seqsim.wording import counted

_KING = "K"
_SHUFFLER_AT = "seqsim.games.ten_card.sampling:draw_from"


def find_odds(rules: TenCardRules, players: int, sides: int) -> Odds:
    """The counts and chances of the first round at this table."""
    decks = rules.decks_for(players)
    cards, copies = decks * DECK_SIZE, dict.fromkeys(PLAYING_CARDS, decks)
    kings = Cards("King", decks * len(_cards_of([_KING])), cards)
    note = "The chance that a player's face-down cards hide just so many."
    hidden = kings.table("kings-in-a-layout", "kings-dealt", "layout", rules.slots, note)
    return Odds(
        trial="deal",
        facts=[
            Fact("deck", "Cards", cards),
            Fact("kings", "Kings", kings.copies),
            Fact("slots", "Slots in a first layout", rules.slots),
            Fact("pile", "Cards left in the pile", cards - players * rules.slots),
        ],
        tables=[_drawn_card(rules), hidden],
        controls=card_draws(copies),
        deck=Deck(copies, rules.slots, {"wild": _cards_of([_KING])}, _SHUFFLER_AT),
    )


def kinds_of_draw(rules: TenCardRules) -> dict[str, tuple[str, list[str]]]:
    """By id: what a first card can turn out to be, and the cards that are that."""
    spare = [rank for rank in RANKS[rules.slots :] if rank != _KING]
    return {
        "draw-slot": ("A card with a slot", _cards_of(list(RANKS[: rules.slots]))),
        "draw-king": ("A King, which is wild", _cards_of([_KING])),
        "draw-useless": ("A card with no slot", _cards_of(spare)),
    }


def _cards_of(ranks: list[str]) -> list[str]:
    return [card for card in PLAYING_CARDS if card[:-1] in ranks]


def _drawn_card(rules: TenCardRules) -> OddsTable:
    chances = [
        Chance(name, meaning, Fraction(len(cards), DECK_SIZE))
        for name, (meaning, cards) in kinds_of_draw(rules).items()
    ]
    return OddsTable(
        "drawn-card",
        "A drawn card",
        f"What the first card of a game is, with {counted(rules.slots, 'slot')} to fill.",
        "Card",
        [chance.meaning for chance in chances],
        {"Chance": chances},
    )
