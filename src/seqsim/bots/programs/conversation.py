"""The protocol: a line to a running program, a line back, and a name for whatever else happens."""

import hashlib
import json
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from seqsim.bots.definition import LoadError, Value, is_own
from seqsim.bots.limits import Limits
from seqsim.bots.player import StrategyFailedError
from seqsim.bots.processes.printed import shown
from seqsim.bots.processes.process import quote
from seqsim.bots.processes.watchdog import Wait
from seqsim.bots.programs.building import built, started
from seqsim.bots.programs.manifest import Program
from seqsim.bots.running_bot import RunningBot
from seqsim.engine.chance import choices_of
from seqsim.games.json_view import JsonView, compact
from seqsim.games.spec import find_game
from seqsim.games.stepper import Stepper
from seqsim.progress import tell_once
from seqsim.wording import shell_quoted

PROTOCOL = 1

_TIME_TO_READ_THE_END = 0.5


class Conversation(RunningBot):
    """With a program that has been built, started and greeted, or else LoadError."""

    def __init__(
        self,
        program: Program,
        values: Mapping[str, Value],
        stepper: Stepper[Any, Any],
        limits: Limits,
    ) -> None:
        super().__init__()
        self._program, self._id, self._unsent = program, 0, ""
        self._game: int | None = None
        python = [str(values.get("python") or sys.executable)] if program.is_agent else []
        self.process = started([*python, *program.command], built(program, limits), limits)
        own = {name: value for name, value in values.items() if is_own(name)}
        hello = {
            "type": "hello",
            "protocol": PROTOCOL,
            "game": stepper.rules.game,
            "rules": stepper.rules.model_dump(mode="json"),
            "parameters": program.definition.parameters | own,
        }
        try:
            answer, line = self._ask(compact(hello), Wait(limits.start))
            if answer.get("ready") is not True:
                wrong = f'it answered hello with {quote(line)}, not {{"ready": true}}.'
                raise self.process.fault("error", wrong)
        except StrategyFailedError as failure:
            raise LoadError(failure.detail) from None

    def begin(self, stepper: Stepper[Any, Any], seat: int, game: int) -> None:
        number = game if game >= 0 else ~game
        if self._program.wants_events and number != self._game:
            players, sides = stepper.table.players, stepper.table.sides
            place = {"seat": seat, "side": seat % sides, "players": players, "sides": sides}
            self._unsent = compact({"type": "start", "game": number, **place}) + "\n"
            if self._program.is_agent:  # The course allows for each game's start.
                self._has_moved = False
        self._game = number

    def answer(self, stepper: Stepper[Any, Any], count: int, is_repeated: bool = False) -> int:
        self._id += 1
        json_view = _json_view_of(stepper)
        codes, moves = json_view.moves()
        # An agent is not called for a take, so its time to start is kept for its first move.
        is_taking = self._program.is_agent and stepper.table.taking
        answer, line = self._ask(
            f'{{"type":"turn","id":{self._id},"game":{self._game},'
            f'"seconds":{self.process.limits.move},"seed":{turn_seed(stepper)},'
            f'"view":{json_view.view()},"moves":{moves}}}',
            Wait(self.process.limits.move) if is_taking else self.wait_for_move(),
        )
        if not _is_among(answer.get("id"), range(self._id, self._id + 1)):
            raise self.process.fault(
                "error",
                f"it gave the wrong id: {quote(line)}. "
                f"Answer each turn once, with that turn's id, which was {self._id}.",
            )
        if (
            self._program.is_agent
            and "declines" in answer
            and not is_repeated
            and "exchange" in moves
        ):
            return self.answer(stepper, count, True)
        if not _is_among(answer.get("move"), range(len(codes))):
            raise self.process.fault(
                "illegal-move",
                f"it picked no legal move: {quote(line)}. "
                f'"move" must be an index into "moves", here from 0 to {len(codes) - 1}.',
            )
        return codes[int(answer["move"])]

    def finish(self, stepper: Stepper[Any, Any], seat: int) -> None:
        if self._program.wants_events and not self.process.is_over:
            table, result = stepper.table, stepper.result()
            score = (table.winners >> seat % table.sides & 1) / table.winners.bit_count()
            facts = {key: result[key] for key in ("winner", "end", "turns")} | {"score": score}
            end = compact({"type": "end", "game": self._game, **facts})
            message, self._unsent, self._game = f"{self._unsent}{end}\n".encode(), "", None
            with suppress(StrategyFailedError):  # The game is decided. The next gets a new process.
                self.process.ask(message, Wait(self.process.limits.move), is_answered=False)

    def end(self) -> None:
        if self._program.wants_events and not self.process.is_over:
            self.process.close_input()
            with suppress(StrategyFailedError):
                self.process.code_within(_TIME_TO_READ_THE_END)
        super().end()

    def _ask(self, message: str, wait: Wait) -> tuple[dict[str, Any], bytes]:
        if self._id < 2:  # One that has answered a turn does flush, so later silence is thought.
            wait.on_silence = self._mention_silence
        message, self._unsent = f"{self._unsent}{message}\n", ""
        line, answer = self.process.ask(message.encode(), wait), None
        with suppress(ValueError, RecursionError):
            answer = json.loads(line.decode(errors="replace").removeprefix("\ufeff"))
        if not isinstance(answer, dict):
            raise self.process.fault("error", _stray(line))
        if self._program.is_agent and "error" in answer:
            if not self._id:  # Once it has loaded, it plays on after a fault, as in the course.
                self.process.end()
            raise StrategyFailedError(
                "error", self.process.explained(shown(str(answer["error"]), 500))
            )
        return answer, line

    def _mention_silence(self) -> None:
        words = " ".join(map(shell_quoted, self._program.command))
        awaited = "its first turn" if self._id else "hello"
        tell_once(
            f"Still waiting for '{shown(words)}' to answer {awaited}.\n"
            "Unless it is just slow, make it read a line at a time and flush each answer."
        )


def turn_seed(stepper: Stepper[Any, Any]) -> int:
    """31 bits that the run's seed, the deal, the seat and the point in the game decide.

    They are hashed, since the state of the seat's stream could be worked back to that of the cards.
    """
    table = stepper.table
    facts = b"%d %d" % (table.streams[choices_of.function(table.seat)], table.event_count)
    return int.from_bytes(hashlib.blake2s(facts, digest_size=4).digest()) >> 1


@lru_cache(maxsize=4)
def _json_view_of(stepper: Stepper[Any, Any]) -> JsonView[Any]:
    return find_game(stepper.rules.game).json_view_type()(stepper)


def _is_among(value: object, numbers: range) -> bool:
    """Some languages write every number with a point, so 7.0 counts, but `true` does not."""
    return type(value) in (int, float) and value in numbers


def _stray(line: bytes) -> str:
    if b"\0" in line or line.decode(errors="replace").encode() != line:
        return f"it wrote a line that is not UTF-8: {quote(line)}. Set its output to UTF-8."
    if line.lstrip().startswith(b"{"):
        return (
            f"it wrote a line that is not a whole JSON object: {quote(line)}. "
            "Write each answer on one line, with its keys in double quotes."
        )
    return (
        f"it wrote stray output, which is not a JSON object: {quote(line)}. "
        "Standard output is for answers alone; print anything else to standard error."
    )
