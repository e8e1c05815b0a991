"""The columns of `moves`, worked out from a transcript by the referees. It shares no code."""

from tests.referee import dice, sequence, ten_card


def sequence_rows(transcript, rules):
    game = _MeasuredSequence(transcript, rules, len(transcript["entrants"]))
    game.deal()
    game.play()
    game.measure()
    return game.rows


class _MeasuredSequence(sequence.Game):
    """An event's effects are over when the next one is taken up, or at the end."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.rows = []
        rays = {ray for rays in self.board.rays.values() for ray in rays}
        size = self.board.line
        self.lines = [
            (ray, set(ray[start : start + size]))
            for ray in rays
            for start in range(len(ray) - size + 1)
        ]

    def take_turn(self, seat):
        self.measure()
        super().take_turn(seat)

    def next_is(self, seat, action):
        is_next = bool(self.events) and self.events[0]["do"] == action
        if is_next and action not in ("forget-announce", "forget-draw"):
            self.measure()  # Those two come before the referee has finished with the move.
        if super().next_is(seat, action):
            row, column = self.event.get("cell", (None, None))
            card, draw = self.event.get("card"), self.event.get("draw")
            own = {"card": card, "is_jack": self.is_jack(card), "row": row, "column": column}
            self.rows.append(_row(self.record, self.event, self.turns) | own | {"draw": draw})
        return is_next

    def measure(self):
        waiting = [row for row in self.rows[-3:] if "jacks0" not in row]
        for side in range(self.sides * bool(waiting)):
            held = [card for hand in self.hands[side :: self.sides] for card in hand]
            measures = {
                f"sequences{side}": len(self.board.counted[side]),
                f"fours{side}": sum(self.is_four(side, *line) for line in self.lines),
                f"jacks{side}": sum(map(self.is_jack, held)),
            }
            for row in waiting:
                row.update(measures)

    def is_four(self, side, ray, line):
        board = self.board
        gaps = line - board.held[side]
        if len(gaps) != 1 or not gaps <= board.empty | board.unclaimed:
            return False
        locked = [(cell, ray) in board.locked[side] for cell in ray]
        # A line that holds a locked space between two others shares two with that Sequence.
        inner = {ray[at] for at in range(1, len(ray) - 1) if all(locked[at - 1 : at + 2])}
        return line.isdisjoint(inner)


def dice_rows(transcript, _rules):
    sides = len(transcript["entrants"])
    referee, rows = dice.Referee(transcript["players"], sides), []
    lines = {tuple(line) for cell in referee.numbers for line in referee.lines_through(cell)}
    for turn, event in enumerate(transcript["events"]):
        referee.follow(event)
        (first, second), (row, column) = event["roll"], event.get("cell", (None, None))
        own = {"roll": first + second, "die0": first, "die1": second, "row": row, "column": column}
        for side in range(sides):
            owners = ([referee.chips.get(cell) for cell in line] for line in lines)
            own[f"fours{side}"] = sum((it.count(side), it.count(None)) == (4, 1) for it in owners)
            own[f"sequences{side}"] = int(referee.winner == side)
        rows.append(_row(transcript, event, turn) | own)
    return rows


def ten_card_rows(transcript, rules):
    ten_card.check_game(transcript, slots=rules["slots"])
    events, players = transcript["events"], transcript["players"]
    rows, turn = [], 0
    for number, event in enumerate(events):
        if event["do"] == "deal" and event["seat"] == 0:
            deals = events[number : number + players]
            face_down = [set(range(1, len(deal["cards"]) + 1)) for deal in deals]
        face_down[event["seat"]].discard(event.get("slot"))
        own = {key: event.get(key) for key in ("card", "slot", "lift")}
        own |= {f"face_down{seat}": len(slots) for seat, slots in enumerate(face_down)}
        rows.append(_row(transcript, event, turn) | own | {"round": deals[0]["round"]})
        turn += event["do"] == "discard"
    return rows


def _row(transcript, event, turn):
    side = event["seat"] % len(transcript["entrants"])
    return {
        "game": transcript["game"],
        "turn": turn,
        "seat": event["seat"],
        "side": side,
        "entrant": transcript["entrants"][side],
        "do": event["do"],
    }
