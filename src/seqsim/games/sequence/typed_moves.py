"""Reads a move as a person types it, and says why one cannot be made."""

import re
from contextlib import suppress

from seqsim.engine.board.state import BLOCKED, EMPTY, FREE
from seqsim.engine.table import NONE
from seqsim.errors import InputError
from seqsim.games.sequence.play.state import CLAIM, EXCHANGE, ORDINARY, REMOVER, TAKE, Move
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.rules.cards import RANKS, card_face, cell_name, folded, parse_card, parse_cell
from seqsim.wording import listed

_CELL = r"(?P<cell>[a-z]\d{1,4})"
_SPACED_CELL = re.compile(r"(?<![\w♠♥♦♣])(?<!\d )([a-z]) (\d{1,4})$")
_RANK_WORDS = "ace two three four five six seven eight nine ten jack queen king"
_RANK_OF = dict(zip(_RANK_WORDS.split(), RANKS, strict=True))
_CARD_IN_WORDS = re.compile(r"(?:the )?(?P<rank>\w+) (?:of )?(?P<suit>spade|heart|diamond|club)s?")
_CARD_THEN_CELL = re.compile(rf"(?P<card>.+?)[ ,@-]*(?:(?<= )(?:on|at|to|off) )?{_CELL}")
_CELL_THEN_CARD = re.compile(rf"{_CELL}[ ,]+(?:with )?(?P<card>.+)")
_TURNING_IN = re.compile(r"(?:turn in|exchange|swap)(?: (?P<card>.+))?")
_CLAIMING = re.compile(r"claim(?: (?P<cell>.+))?")


class MoveReader:
    """Understands the moves of whichever seat is to move at a table."""

    def __init__(self, stepper: SequenceStepper) -> None:
        self._stepper, self._game, self._layout = stepper, stepper.table, stepper.layout

    def read(self, text: str, chosen_card: int = NONE) -> list[Move]:
        """The legal moves that the text can mean: several if it leaves the space open.

        A space alone is for `chosen_card`, if one is given. Raises InputError with the reason.
        """
        words = _SPACED_CELL.sub(r"\1\2", folded(text).removeprefix("play "))
        if self._game.taking:
            card = self._card(words.removeprefix("take "))
            if not self._game.face_up[card]:
                row = listed(map(card_face, dict.fromkeys(self._stepper.face_up())), "or")
                raise InputError(f"{self._face(card)} is not face up. Take {row}.")
            return [Move(TAKE, card, NONE)]
        if words == "pass":
            raise InputError("You may pass only when you have no move, and you have one.")
        if match := _TURNING_IN.fullmatch(words):
            return [self._exchange(match["card"])]
        if match := _CLAIMING.fullmatch(words):
            return self._claims(self._cell(match["cell"]) if match["cell"] else NONE)
        card, cell = self._card_and_cell(words)
        if card == NONE:
            card = self._card_for(cell) if chosen_card == NONE else chosen_card
        return self._claims(cell) if card == NONE else self._plays(card, cell)

    def moves_with(self, card: int) -> list[Move]:
        """The legal moves that play a card, or the claims for NONE."""
        return [move for move in self._stepper.legal_moves() if move.card == card]

    def exchanges(self) -> list[Move]:
        """The dead cards that may be turned in now."""
        moves = [Move(EXCHANGE, card, NONE) for card in self.hand()]
        return [move for move in moves if self._stepper.code_of(move)]

    def hand(self) -> list[int]:
        """The cards of the seat to move."""
        return [self._stepper.cards.index(name) for name in self._stepper.hand_of(self._game.seat)]

    def name_of(self, cell: int) -> str:
        """A cell as people write it."""
        return cell_name(*divmod(cell, self._layout.width))

    def _face(self, card: int) -> str:
        return card_face(self._stepper.cards[card])

    def _card(self, text: str) -> int:
        if (spelt := _CARD_IN_WORDS.fullmatch(text)) and not self._is_card_name(text):
            text = _RANK_OF.get(spelt["rank"], spelt["rank"]) + spelt["suit"][0]
        return self._stepper.cards.index(parse_card(text, self._stepper.cards))

    def _is_card_name(self, words: str) -> bool:
        return words in map(folded, self._stepper.cards)

    def _cell(self, text: str) -> int:
        width = self._layout.width
        row, column = parse_cell(text, self._layout.cells // width, width)
        return row * width + column

    def _card_and_cell(self, words: str) -> tuple[int, int]:
        # H7 could also be the seven of hearts, but the board's names come first.
        if re.fullmatch(_CELL, words) and not self._is_card_name(words):
            return NONE, self._cell(words)
        with suppress(InputError):
            return self._card(words), NONE
        if match := _CARD_THEN_CELL.fullmatch(words) or _CELL_THEN_CARD.fullmatch(words):
            return self._card(match["card"]), self._cell(match["cell"])
        return self._card(words), NONE

    def _card_for(self, cell: int) -> int:
        """The card that a space alone means: its own, since a Jack is too dear to guess."""
        card = int(self._layout.card_at[cell])
        if card == NONE or (card in self.hand() and self._game.owner[cell] == EMPTY):
            return card
        name = self.name_of(cell)
        jacks = [move.card for move in self._stepper.legal_moves() if move.cell == cell]
        if jacks:
            raise InputError(f"That takes a Jack. Type {self._stepper.cards[jacks[0]]} {name}.")
        if self._game.owner[cell] != EMPTY:
            raise InputError(f"{name} is already covered.")
        raise InputError(f"{name} takes {self._face(card)}, which you do not hold.")

    def _claims(self, cell: int) -> list[Move]:
        claims = [move for move in self.moves_with(NONE) if move.kind == CLAIM]
        if claims := [move for move in claims if cell in (NONE, move.cell)]:
            return claims
        if not self._layout.claimable_corners:
            raise InputError(f"Corners are {self._stepper.rules.corners} here, and take no chip.")
        chips = self._layout.line - 1
        raise InputError(f"You can claim only an open corner with {chips} chips lined up to it.")

    def _exchange(self, typed: str | None) -> Move:
        if not self._layout.exchange:
            raise InputError("Under these rules a dead card cannot be turned in. Play another.")
        if not self._game.may_exchange:
            raise InputError("You may turn in only one dead card a turn.")
        wanted = self._held(self._card(typed)) if typed else NONE
        for move in self.exchanges():
            if wanted in (NONE, move.card):
                return move
        fault = f"{self._face(wanted)} is not dead" if typed else "You hold no dead card"
        raise InputError(f"{fault}: a card is dead when all its spaces are covered.")

    def _held(self, card: int) -> int:
        if card not in self.hand():
            raise InputError(f"You do not hold {self._face(card)}.")
        return card

    def _plays(self, card: int, cell: int) -> list[Move]:
        moves = [move for move in self.moves_with(self._held(card)) if cell in (NONE, move.cell)]
        if moves:
            return moves
        if cell == NONE and self._is_dead(card):
            return [self._exchange(self._stepper.cards[card])]
        raise InputError(self._why_not(card, cell))

    def _is_dead(self, card: int) -> bool:
        return self._layout.power[card] == ORDINARY and not self._game.open_spaces[card]

    def _why_not(self, card: int, cell: int) -> str:
        face, power = self._face(card), self._layout.power[card]
        if power == REMOVER:
            return self._why_no_removal(face, cell)
        if self._is_dead(card):
            return f"{face} is dead: all its spaces are covered."
        if not self._game.chips_left[self._game.side]:
            return "All your chips are on the board."
        if cell == NONE:
            return f"There is no empty space for {face}."
        name = self.name_of(cell)
        if power == ORDINARY:
            spaces = listed((self.name_of(move.cell) for move in self.moves_with(card)), "or")
            fault = "is covered" if self._layout.card_at[cell] == card else f"is not a {face} space"
            return f"{name} {fault}. Play {face} on {spaces}."
        if self._layout.card_at[cell] == NONE:
            return f"{name} is a corner, which takes no chip. Choose an empty space."
        return f"{name} is already covered. Choose an empty space."

    def _why_no_removal(self, face: str, cell: int) -> str:
        if cell == NONE:
            unlocked = " that is not locked" if self._layout.locks else ""
            return f"{face} removes an opposing chip{unlocked}, and there is none."
        name, owner = self.name_of(cell), self._game.owner[cell]
        if owner in (EMPTY, FREE, BLOCKED):
            return f"{face} removes an opposing chip, and {name} has none."
        if owner == self._game.side:
            return f"The chip on {name} is your own side's. Choose an opposing one."
        return f"{name} is locked, so it cannot be removed."
