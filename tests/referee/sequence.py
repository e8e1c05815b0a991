"""A second, plain copy of Sequence's rules that judges recorded games. It shares no code."""

from collections import Counter, deque
from functools import cache

FREE = "**"


class Foul(AssertionError):  # noqa: N818 (the game's own word)
    """A record breaks the rules."""


def check_game(record, rules, sides):
    """Raises Foul unless the record is a legal, complete and rightly scored game."""
    game = Game(record, rules, sides)
    try:
        game.deal()
        game.play()
    except Foul as foul:
        raise Foul(f"turn {game.turns + 1}, at {game.event}: {foul}") from None
    require(not game.events, f"the game was over before {list(game.events)[:1]}")
    for key, right in game.result().items():
        require(record.get(key) == right, f"{key} is {record.get(key)}, but should be {right}")


def require(condition, complaint):
    if not condition:
        raise Foul(complaint)


def for_side(rule, side, count):
    if isinstance(rule, list):
        return rule[side]
    return rule[str(count)] if isinstance(rule, dict) else rule


@cache
def rays_through(height, width):
    """For each cell, its whole row, column and two diagonals, each in reading order."""
    cells = [(row, column) for row in range(height) for column in range(width)]
    return {
        (row, column): (
            tuple(cell for cell in cells if cell[0] == row),
            tuple(cell for cell in cells if cell[1] == column),
            tuple(cell for cell in cells if cell[0] - cell[1] == row - column),
            tuple(cell for cell in cells if cell[0] + cell[1] == row + column),
        )
        for row, column in cells
    }


class Board:
    """The chips, the corners and the Sequences that have been counted."""

    def __init__(self, rules, sides):
        grid = rules["board"]
        self.line = rules["line"]
        self.rays = rays_through(len(grid), len(grid[0]))
        self.spaces = {card: [] for card in (*rules["deck"], FREE)}
        for row, column in self.rays:
            self.spaces[grid[row][column]].append((row, column))
        corners = self.spaces.pop(FREE)
        self.empty = set(self.rays).difference(corners)
        self.unclaimed = set(corners if rules["corners"] == "claimed" else ())
        self.chips = [set() for _ in range(sides)]
        self.held = [set(corners if rules["corners"] == "free" else ()) for _ in range(sides)]
        self.has_locks = rules.get("locks", True)
        self.may_overlap = rules.get("overlap", True)
        row, column = len(grid) // 2, len(grid[0]) // 2
        self.heart = {(row - up, column - left) for up in (0, 1) for left in (0, 1)}
        self.locked = [set() for _ in range(sides)]  # Each space with the ray of its Sequence.
        # Each counted Sequence is remembered by its ray and one locked space of its run.
        self.counted = [[] for _ in range(sides)]

    def runs(self, side, ray):
        runs, locked = [[]], [(cell, ray) in self.locked[side] for cell in ray]
        for place, cell in enumerate(ray):
            is_spent = (
                not self.may_overlap and place and locked[place - 1 : place + 2] == [True] * 3
            )
            if cell in self.held[side] and not is_spent:
                runs[-1].append(cell)
            elif runs[-1]:
                runs.append([])
        return [run for run in runs if len(run) >= self.line]

    def worth(self, run):
        return (len(run) - 1) // (self.line - 1)

    def hold(self, side, cell):
        """Gives the side a space, and returns the rays whose worth that raises."""
        held = self.held[side]
        rays = [ray for ray in self.rays[cell] if len(held.intersection(ray)) >= self.line - 1]
        before = [sum(map(self.worth, self.runs(side, ray))) for ray in rays]
        self.held[side].add(cell)
        after = [sum(map(self.worth, self.runs(side, ray))) for ray in rays]
        return [ray for ray, old, new in zip(rays, before, after, strict=True) if new > old]

    def settle(self, side, rays):
        """Counts and locks what is new on these rays, and says whether anything was."""
        counted = self.counted[side]
        before = len(counted)
        for ray in rays:
            for run in self.runs(side, ray):
                old = sum(on == ray and cell in run for on, cell in counted) * self.may_overlap
                new = self.worth(run) - old
                if new > 0:
                    self.lock(side, ray, run, self.worth(run))
                    counted += [(ray, run[0])] * new
        return len(counted) > before

    def lock(self, side, ray, run, sequences):
        self.locked[side].update((cell, ray) for cell in run[: (self.line - 1) * sequences + 1])

    def chips_in_sequences(self):
        return {cell for locked in self.locked for cell, _ in locked} & set().union(*self.chips)

    def remove(self, cell):
        [side] = [side for side, chips in enumerate(self.chips) if cell in chips]
        rays = [ray for ray in self.rays[cell] if (cell, ray) in self.locked[side]]
        runs = [next(run for run in self.runs(side, ray) if cell in run) for ray in rays]
        self.chips[side].remove(cell)
        self.held[side].remove(cell)
        self.empty.add(cell)
        for ray, run in zip(rays, runs, strict=True):
            self.count_again(side, ray, run, run.index(cell))

    def count_again(self, side, ray, run, gap):
        kept = [(on, cell) for on, cell in self.counted[side] if on != ray or cell not in run]
        had, self.counted[side] = len(self.counted[side]) - len(kept), kept
        self.locked[side] -= {(cell, ray) for cell in run}
        for piece in (run[:gap], run[gap + 1 :]):
            if (sequences := min(self.worth(piece), had)) > 0:
                self.lock(side, ray, piece, sequences)
                kept += [(ray, piece[0])] * sequences
                had -= sequences

    def removable(self, side):
        theirs = (chips for other, chips in enumerate(self.chips) if other != side)
        return set().union(*theirs) - (self.chips_in_sequences() if self.has_locks else set())

    def can_claim(self, side, corner):
        return corner in self.unclaimed and any(
            set(ray[start : start + self.line]) - self.held[side] == {corner}
            for ray in self.rays[corner]
            for start in range(len(ray) - self.line + 1)
        )


class Game:
    """Follows a record event by event. Cards and chips only move, so none is made or lost."""

    def __init__(self, record, rules, sides):
        self.record, self.rules, self.sides = record, rules, sides
        self.players = record["players"]
        self.events = deque(record["events"])
        self.event = "the deal"
        self.board = Board(rules, sides)
        self.hands = [list(hand) for hand in record["hands"]]
        self.pile, self.discards = Counter(rules["deck"]), Counter()
        self.face_up, self.passes = list(record.get("face_up", ())), 0
        self.unannounced = {}
        self.has_listed_locks = any("locks" in event for event in self.events)
        self.listed_locks = set()
        self.turns, self.winner, self.end = 0, None, None

    def result(self):
        sequences = [len(counted) for counted in self.board.counted]
        return {"end": self.end, "winner": self.winner, "turns": self.turns, "sequences": sequences}

    def deal(self):
        rules, players, sides = self.rules, self.players, self.sides
        require(players in rules["player_counts"], "so many cannot play")
        in_teams = rules["teams"] and players % sides == 0
        require(sides in rules["side_counts"] and (sides == players or in_teams), "wrong sides")
        require(len(self.hands) == players, "there is not one hand for each player")
        for seat, hand in enumerate(self.hands):
            size = for_side(rules["hand"], seat % sides, players)
            require(len(hand) == size, "a hand is of the wrong size")
            for card in hand:
                self.take_from_pile(card)
        require(len(self.face_up) == rules.get("draft", 0), "the row is of the wrong size")
        for card in self.face_up:
            self.take_from_pile(card)

    def play(self):
        while self.end is None:
            if self.turns == self.rules["turn_limit"]:
                self.end = "turn-limit"
            else:
                self.take_turn(self.turns % self.players)
                self.check_locks()

    def check_locks(self):
        """A record need not list locks, but if it does, they must follow the board."""
        if self.has_listed_locks:
            wrong = self.listed_locks ^ self.board.chips_in_sequences()
            require(not wrong, f"the locks that are listed are wrong at {sorted(wrong)}")

    def take_turn(self, seat):
        if self.board.settle(seat % self.sides, self.unannounced.pop(seat, ())):
            require(self.next_is(seat, "announce"), "a Sequence is due to be announced")
            if self.has_won(seat):
                return
        exchanged = self.next_is(seat, "exchange")
        if exchanged:
            require(self.rules.get("exchange", True), "no card may be turned in")
            require(self.is_dead(self.event.get("card")), "the card is not dead")
            self.discard(seat)
            self.draw(seat, self.event)
            self.take(seat)
        if self.end or self.is_forfeited():
            self.turns += self.end != "forfeit"
            return
        has_passed = self.next_is(seat, "pass")
        if has_passed:
            self.check_pass(seat, exchanged)
        else:
            self.move(seat)
        self.passes = self.passes + 1 if has_passed and not exchanged else 0
        if self.passes == self.players and not self.rules.get("reshuffle", True):
            self.end_by_count()
        self.turns += self.end != "forfeit"

    def is_forfeited(self):
        if not self.events and self.record.get("end") == "forfeit":
            self.end = "forfeit"
        return self.end == "forfeit"

    def take(self, seat):
        if not self.rules.get("draft") or self.is_forfeited():
            return
        require(self.next_is(seat, "take"), "a face-up card must be taken")
        require(self.event.get("card") in self.face_up, "that card is not face up")
        self.face_up.remove(self.event["card"])
        self.hands[seat].append(self.event["card"])
        require(("turn_up" in self.event) == self.has_pile(), "the pile refills the row")
        if "turn_up" in self.event:
            self.face_up.append(self.take_from_pile(self.event["turn_up"]))
        if not self.face_up:
            self.end_by_count()

    def end_by_count(self):
        needs = [
            for_side(self.rules["goal"], side, self.sides) - len(counted)
            for side, counted in enumerate(self.board.counted)
        ]
        is_tie = needs.count(min(needs)) > 1
        self.winner, self.end = (None, "tie") if is_tie else (needs.index(min(needs)), "won")

    def next_is(self, seat, action):
        """Takes the next event if it is this one."""
        if not self.events or self.events[0].get("do") != action:
            return False
        self.event = self.events.popleft()
        added = [*self.event.get("locks", ()), *self.event.get("relocks", ())]
        self.listed_locks |= set(map(tuple, added))
        self.listed_locks -= set(map(tuple, self.event.get("unlocks", ())))
        require(self.event.get("seat") == seat, f"it is for seat {seat} to act")
        if action not in ("exchange", "place", "remove"):
            require("draw" not in self.event, "no card is drawn here")
        return True

    def check_pass(self, seat, exchanged):
        side, hand = seat % self.sides, self.hands[seat]
        can_play = any(self.targets(side, card) for card in hand)
        can_claim = any(self.board.can_claim(side, corner) for corner in self.board.unclaimed)
        require(not can_play and not can_claim, "a player with a legal move may not pass")
        may_exchange = self.rules.get("exchange", True) and not exchanged
        require(
            not (may_exchange and any(map(self.is_dead, hand))), "a dead card must be exchanged"
        )

    def move(self, seat):
        side = seat % self.sides
        if self.next_is(seat, "claim"):
            raised = self.claim(side)
        else:
            require(self.events, "the record stops before the game is over")
            is_move = self.next_is(seat, "place") or self.next_is(seat, "remove")
            require(is_move, "the next event is not a move")
            raised = self.play_card(seat)
        move = self.event
        if self.next_is(seat, "forget-announce"):
            require(self.rules["announce"] and raised, "there was nothing to announce")
            self.unannounced[seat] = raised
        else:
            self.board.settle(side, raised)
        if self.has_won(seat):
            require("draw" not in move, "the winning move draws no card")
            return
        is_owed_a_card = move["do"] != "claim" and self.draw_or_forget(seat, move)
        if self.next_is(seat, "table-talk"):
            self.pay_for_table_talk(side)
        if is_owed_a_card:
            self.take(seat)

    def claim(self, side):
        corner = tuple(self.event.get("cell", ()))
        require("card" not in self.event, "a claim plays no card")
        require(self.board.can_claim(side, corner), "that corner cannot be claimed")
        self.board.unclaimed.remove(corner)
        return self.board.hold(side, corner)

    def play_card(self, seat):
        board, side = self.board, seat % self.sides
        card, cell = self.discard(seat), tuple(self.event.get("cell", ()))
        removes = self.event["do"] == "remove"
        require(removes == (card in self.rules["remove"]), "that card makes another kind of move")
        require(cell in self.targets(side, card), "that card cannot be played there")
        if removes:
            board.remove(cell)
            return []
        board.empty.remove(cell)
        board.chips[side].add(cell)
        return board.hold(side, cell)

    def targets(self, side, card):
        if card in self.rules["remove"]:
            return self.board.removable(side)
        if not self.has_a_chip(side):
            return set()
        if card in self.rules["wild"]:
            return self.board.empty
        return self.board.empty.intersection(self.board.spaces[card])

    def has_a_chip(self, side):
        supply = self.rules["chips"]
        if supply == []:
            return True
        return len(self.board.chips[side]) < (supply if isinstance(supply, int) else supply[side])

    def is_jack(self, card):
        return card in self.rules["wild"] or card in self.rules["remove"]

    def is_dead(self, card):
        is_ordinary = card in self.board.spaces and not self.is_jack(card)
        return is_ordinary and self.board.empty.isdisjoint(self.board.spaces[card])

    def has_won(self, seat):
        side = seat % self.sides
        has_heart = self.rules.get("heart") and self.board.heart <= self.board.chips[side]
        goal = for_side(self.rules["goal"], side, self.sides)
        if has_heart or len(self.board.counted[side]) >= goal:
            self.winner, self.end = side, "won"
        return self.end == "won"

    def pay_for_table_talk(self, side):
        require(self.players > self.sides, "only teams can talk")
        for seat in range(side, self.players, self.sides):
            hand = self.hands[seat]
            if len(hand) > 1:
                require(self.next_is(seat, "discard"), f"seat {seat} owes a card")
                dead = [card for card in hand if self.is_dead(card)]
                choices = dead or [card for card in hand if not self.is_jack(card)] or list(hand)
                require(self.discard(seat) in choices, f"the penalty is one of {choices}")

    def discard(self, seat):
        card = self.event.get("card")
        require(card in self.hands[seat], "that card is not in the hand")
        self.hands[seat].remove(card)
        self.discards[card] += 1
        return card

    def draw_or_forget(self, seat, move):
        if self.next_is(seat, "forget-draw"):
            require("draw" not in move, "the forgotten card was drawn")
            require(self.hands[seat], "no slip takes a player's last card")
            return False
        self.draw(seat, move)
        return True

    def draw(self, seat, event):
        is_due = not self.rules.get("draft") and self.has_pile()
        require(("draw" in event) == is_due, "a card must be drawn, if one is to be had")
        if is_due:
            self.hands[seat].append(self.take_from_pile(event["draw"]))

    def has_pile(self):
        if not any(self.pile.values()) and self.rules.get("reshuffle", True):
            self.pile, self.discards = self.discards, Counter()
        return any(self.pile.values())

    def take_from_pile(self, card):
        require(self.pile[card] > 0, f"the pile holds no {card}")
        self.pile[card] -= 1
        return card
