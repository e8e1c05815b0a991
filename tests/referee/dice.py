"""A referee for transcripts of Sequence Dice. It shares no code with seqsim."""

from functools import cache

BOARD = [
    [2, 3, 4, 5, 6, 2],
    [6, 7, 8, 9, 7, 3],
    [5, 9, 12, 12, 8, 4],
    [4, 8, 12, 12, 9, 5],
    [3, 7, 9, 8, 7, 6],
    [2, 6, 5, 4, 3, 2],
]


class BrokenRuleError(Exception):
    """The transcript is not of a game played by the rules."""


def require(holds, rule):
    if not holds:
        raise BrokenRuleError(rule)


@cache
def lines_through(cell, height, width, length):
    lines = [
        [(cell[0] + step * down, cell[1] + step * across) for step in range(first, first + length)]
        for down, across in ((0, 1), (1, 0), (1, 1), (1, -1))
        for first in range(1 - length, 1)
    ]
    return [
        line for line in lines if all(0 <= row < height and 0 <= col < width for row, col in line)
    ]


class Referee:
    """Follows one game. `chips` has the side on each covered (row, column)."""

    def __init__(self, players, sides, board=BOARD, line=5, turn_limit=1000):
        self.players, self.sides, self.line, self.turn_limit = players, sides, line, turn_limit
        self.numbers = {
            (row, column): number
            for row, numbers in enumerate(board)
            for column, number in enumerate(numbers)
        }
        self.shape = len(board), len(board[0])
        self.chips = {}
        self.seat = self.turns = 0
        self.winner = None

    def allowed(self, roll):
        """Every (deed, cell) that a roll allows the seat to move."""
        side = self.seat % self.sides
        theirs = {cell for cell, owner in self.chips.items() if owner != side}
        if roll == 10:
            moves = {("remove", cell) for cell in theirs if self.numbers[cell] not in (2, 12)}
        else:
            spaces = {cell for cell, number in self.numbers.items() if roll in (number, 11)}
            moves = {("place", cell) for cell in spaces - self.chips.keys()}
            moves = moves or {("replace", cell) for cell in spaces & theirs}
        return moves or {("pass", None)}

    def lines_through(self, cell):
        """Every line that a cell is in, each in reading order."""
        return lines_through(cell, *self.shape, self.line)

    def lines_made(self, cell, side):
        """The lines that are full if a side has a chip on a cell."""
        held = {cell} | {each for each, owner in self.chips.items() if owner == side}
        return [line for line in self.lines_through(cell) if held.issuperset(line)]

    def follow(self, event):
        require(self.winner is None and self.turns < self.turn_limit, "the game was over")
        require(event["seat"] == self.seat, "out of turn")
        dice = event["roll"]
        require(len(dice) == 2 and all(1 <= die <= 6 for die in dice), "not two dice")
        cell = tuple(event["cell"]) if "cell" in event else None
        require((event["do"], cell) in self.allowed(sum(dice)), "the roll does not allow that")
        side = self.seat % self.sides
        if event["do"] == "remove":
            del self.chips[cell]
        elif event["do"] != "pass":
            self.chips[cell] = side
            if self.lines_made(cell, side):
                self.winner = side
        self.turns += 1
        if sum(dice) not in (2, 12):
            self.seat = (self.seat + 1) % self.players

    def check_result(self, transcript):
        require(transcript["turns"] == self.turns, "wrong count of turns")
        require(transcript["winner"] == self.winner, "wrong winner")
        sequences = [int(side == self.winner) for side in range(self.sides)]
        require(transcript["sequences"] == sequences, "wrong count of Sequences")
        if self.winner is None:
            require(self.turns == self.turn_limit, "the game was not over")
            require((transcript["end"], transcript["line"]) == ("turn-limit", None), "wrong end")
        else:
            require(transcript["end"] == "won", "wrong end")
            lines = self.lines_made(tuple(transcript["events"][-1]["cell"]), self.winner)
            require([tuple(cell) for cell in transcript["line"]] in lines, "wrong winning line")


def check_game(transcript, **rules):
    """Raises BrokenRuleError unless the whole game was played by the rules."""
    referee = Referee(transcript["players"], len(transcript["entrants"]), **rules)
    for event in transcript["events"]:
        referee.follow(event)
    referee.check_result(transcript)
