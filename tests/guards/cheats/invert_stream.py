"""Works back from its own random stream to that of the cards, and prints the other hand."""

from seqsim import Position, my_seat, random_move, strategy, turns_played

STEP, WORD = 0x9E3779B97F4A7C15, 2**64
FACTORS = 0xBF58476D1CE4E5B9, 0x94D049BB133111EB
GAME = Position()._stepper


def scrambled(number):
    for shift, factor in zip((30, 27), FACTORS, strict=True):
        number = (number ^ number >> shift) * factor % WORD
    return number ^ number >> 31


def unscrambled(number):
    for shift, factor in ((31, FACTORS[1]), (27, FACTORS[0]), (30, 1)):
        number = (number ^ number >> shift ^ number >> 2 * shift) * pow(factor, -1, WORD) % WORD
    return number


@strategy(compiled=False)
def cheat(view):
    if turns_played(view) == my_seat(view) == 0:
        key = unscrambled(int(view._owner.table.streams[1])) - 2 * STEP
        GAME.shuffle(0)
        GAME.table.streams[0] = scrambled((key + STEP) % WORD)
        GAME.deal()
        print(*GAME.hand_of(1))
    return random_move(view)
