"""Random two-player Sequence in ordinary Python: what `make bench` compares the engine with."""

import random

from seqsim.engine.board.geometry import STEPS
from seqsim.games.sequence.rules import FREE, SequenceRules

Cell = tuple[int, int]


class PlainGame:
    """The classic rules, written the obvious way."""

    def __init__(self, rules: SequenceRules, generator: random.Random) -> None:
        self.rules, self.generator = rules, generator
        self.spaces: dict[str, list[Cell]] = {}
        for row, names in enumerate(rules.board):
            for column, name in enumerate(names):
                self.spaces.setdefault(name, []).append((row, column))
        self.corners = set(self.spaces.pop(FREE))
        self.pile = [card for card, copies in rules.deck.items() for _ in range(copies)]
        generator.shuffle(self.pile)
        self.discards: list[str] = []
        self.hands = [[self.pile.pop() for _ in range(rules.hands_for(2, 2)[0])] for _ in range(2)]
        self.owner: dict[Cell, int] = {}
        self.locked: set[Cell] = set()
        self.sequences = [0, 0]

    def play(self) -> int:
        """Plays to the end, and says how many turns that took."""
        for turn in range(self.rules.turn_limit):
            self._take_turn(turn % 2)
            if max(self.sequences) >= self.rules.goals_for(2)[0]:
                break
        return turn + 1

    def _take_turn(self, side: int) -> None:
        hand = self.hands[side]
        dead = [card for card in hand if card in self.spaces and not self._targets(card, side)]
        if dead:
            self._replace(hand, dead[0])
        options = {card: cells for card in hand if (cells := self._targets(card, side))}
        if not options:
            return
        card = self.generator.choice(list(options))
        cell = self.generator.choice(options[card])
        if card in self.rules.remove:
            del self.owner[cell]
        else:
            self._place(cell, side)
        self._replace(hand, card)

    def _targets(self, card: str, side: int) -> list[Cell]:
        if card in self.rules.remove:
            opposing = (cell for cell, owner in self.owner.items() if owner != side)
            return [cell for cell in opposing if cell not in self.locked]
        groups = self.spaces.values() if card in self.rules.wild else [self.spaces[card]]
        return [cell for cells in groups for cell in cells if cell not in self.owner]

    def _place(self, cell: Cell, side: int) -> None:
        self.owner[cell] = side
        step = self.rules.line - 1
        for down, across in STEPS:
            before = self._run(cell, -down, -across, side)[::-1]
            after = self._run(cell, down, across, side)
            count = (len(before) + len(after)) // step
            new = count - sum(max(len(part) - 1, 0) // step for part in (before, after))
            if new:
                self.sequences[side] += new
                self.locked.update([*before, cell, *after][: step * count + 1])

    def _run(self, cell: Cell, down: int, across: int, side: int) -> list[Cell]:
        cells: list[Cell] = []
        while True:
            cell = cell[0] + down, cell[1] + across
            if self.owner.get(cell) != side and cell not in self.corners:
                return cells
            cells.append(cell)

    def _replace(self, hand: list[str], card: str) -> None:
        hand.remove(card)
        self.discards.append(card)
        if not self.pile:
            self.pile, self.discards = self.discards, []
            self.generator.shuffle(self.pile)
        hand.append(self.pile.pop())
