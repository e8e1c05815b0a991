"""The sizes for which a game of Sequence has room in memory."""

MAX_CARD_KINDS = 300
MAX_CARDS = 1024
MAX_SPECIAL_KINDS = 4
MAX_HAND = 32
MAX_GOAL = 8
