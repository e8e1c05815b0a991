"""A referee for transcripts of ten-card sequence. It shares no code with seqsim."""

from collections import Counter

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
DECK = [rank + suit for rank in RANKS for suit in "SHDC"]
DECKS = {2: 1, 3: 2, 4: 2, 5: 3, 6: 3}


class BrokenRuleError(Exception):
    """The transcript is not of a game played by the rules."""


def require(holds, rule):
    if not holds:
        raise BrokenRuleError(rule)


class Referee:
    """Reads one game's events in the order that the rules call for them."""

    def __init__(self, transcript, slots=10, decks=None, turn_limit=1000):
        self.players, self.turn_limit = transcript["players"], turn_limit
        self.cards = Counter(DECK * (decks or DECKS[self.players]))
        self.events = transcript["events"][::-1]
        self.slots_left = [slots] * self.players
        self.turns = self.rounds = 0

    def expect(self, seat, *deeds):
        require(self.events, "the game was not over")
        event = self.events.pop()
        require(event["seat"] == seat, "out of turn")
        require(event["do"] in deeds, f"{' or '.join(deeds)} was due")
        return event

    def take_from_pile(self, card):
        require(self.pile[card] > 0, "that card is not in the pile")
        self.pile[card] -= 1

    def deal(self):
        self.pile, self.discards = self.cards.copy(), []
        self.face_down, self.face_up = [], [{} for _ in range(self.players)]
        for seat, slots in enumerate(self.slots_left):
            event = self.expect(seat, "deal")
            require((event["round"], len(event["cards"])) == (self.rounds, slots), "misdeal")
            for card in event["cards"]:
                self.take_from_pile(card)
            self.face_down.append(dict(enumerate(event["cards"], 1)))

    def slots_for(self, seat, card):
        open_slots = self.face_down[seat]
        if card[0] == "K":
            return list(open_slots)
        own = RANKS.index(card[:-1]) + 1
        king_can_move = open_slots and self.face_up[seat].get(own, "").startswith("K")
        return [own] if own in open_slots or king_can_move else []

    def pick_up(self, seat):
        event = self.expect(seat, "draw" if self.pile.total() else "reshuffle", "take")
        if event["do"] == "take":
            require(self.discards[-1:] == [event["card"]], "that is not the top discard")
            require(self.slots_for(seat, event["card"]), "that discard cannot be placed")
            return self.discards.pop()
        if event["do"] == "reshuffle":
            self.pile, self.discards = Counter(self.discards[:-1]), self.discards[-1:]
            event = self.expect(seat, "draw")
        self.take_from_pile(event["card"])
        return event["card"]

    def play_turn(self, seat):
        card = self.pick_up(seat)
        while slots := self.slots_for(seat, card):
            event = self.expect(seat, "place")
            require(event["card"] == card, "that card was not in hand")
            require(event["slot"] in slots, "wrong slot")
            lifted = self.face_down[seat].pop(event["slot"], None)
            lifted = lifted or self.face_up[seat][event["slot"]]
            require(event["lift"] == lifted, "another card lay there")
            self.face_up[seat][event["slot"]], card = card, lifted
        require(self.expect(seat, "discard")["card"] == card, "that card was not in hand")
        self.discards.append(card)
        self.turns += 1

    def play_round(self):
        """False if the turn limit cut it short."""
        first = self.rounds % self.players
        self.rounds += 1
        self.deal()
        last_turns = None
        for turn in range(self.turn_limit):
            seat = (first + turn) % self.players
            self.play_turn(seat)
            if last_turns is not None:
                last_turns -= 1
            elif not self.face_down[seat]:
                last_turns = self.players - 1
            if last_turns == 0:
                for each in range(self.players):
                    self.slots_left[each] -= not self.face_down[each]
                return True
        return False

    def play_game(self):
        """What the transcript must say of the end."""
        while all(self.slots_left) and self.play_round():
            pass
        require(not self.events, "the game was over")
        done = self.slots_left.count(0)
        return {
            "winner": self.slots_left.index(0) if done == 1 else None,
            "end": {0: "turn-limit", 1: "won"}.get(done, "tie"),
            "turns": self.turns,
            "rounds": self.rounds,
            "slots_left": self.slots_left,
        }


def check_game(transcript, **rules):
    """Raises BrokenRuleError unless the whole game was played by the rules."""
    for key, value in Referee(transcript, **rules).play_game().items():
        require(transcript[key] == value, f"wrong {key}")
