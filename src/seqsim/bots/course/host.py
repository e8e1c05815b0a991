"""Plays a course agent as a program, through the framework that came with it.

It is run by whichever Python the agent needs, from 3.7 on, so it imports nothing of seqsim.
"""

from __future__ import annotations

import copy
import importlib
import json
import os
import random
import shutil
import sys
import tempfile
import traceback
from pathlib import Path
from typing import Any

Action = Any  # The framework's dictionary for a move and the card that is taken after it.
Message = Any

_ORIENTATIONS = {(1, 0): "vr", (0, 1): "hz", (1, 1): "d1", (1, -1): "d2"}
_DECLINING = {"play_card": None, "draft_card": None, "type": "trade", "coords": None}


def their_card(card: str) -> str:
    """'10H' as 'th'."""
    return card.replace("10", "t").lower()


def action_of(move: Message, taken: str | None) -> Action:
    """One of seqsim's moves in the framework's terms."""
    return {
        "play_card": their_card(move["card"]),
        "draft_card": taken,
        "type": "trade" if move["do"] == "exchange" else move["do"],
        "coords": tuple(move["cell"]) if "cell" in move else None,
    }


class Game:
    """One agent's game. The framework's state is built anew from each view."""

    def __init__(self, agent_class: Any, seat: int, players: int) -> None:
        model = importlib.import_module("Sequence.sequence_model")
        self._rule, self._seat = model.SequenceGameRule(players), seat
        self._agent = agent_class(seat)
        self._log: dict[tuple[int, bool], tuple[int, Action]] = {}  # By turn, with a trade first.
        self._to_take: str | None = None
        self._traded_on = -1  # The last turn on which it traded, or declined to.

    def answer(self, turn: Message) -> dict[str, Any]:
        """Its move. If it declines a trade, it is asked again, with a move's time."""
        view, moves = turn["view"], turn["moves"]
        if moves[0]["do"] == "take":
            cards = [their_card(move["card"]) for move in moves]
            return {"move": cards.index(self._to_take) if self._to_take in cards else 0}
        state, self._to_take = self._state(view), None
        may_trade = self._traded_on != view["turn"] and moves[-1]["do"] == "exchange"
        state.agents[self._seat].trade = not may_trade
        actions = self._rule.getLegalActions(state, self._seat)
        state.agents[self._seat].trade = self._traded_on == view["turn"]
        random.seed(turn["seed"])
        chosen = self._agent.SelectAction(copy.deepcopy(actions), state)
        if chosen not in actions:
            return {"error": f"it returned {chosen!r:.200}, which is not one of its actions"}
        if may_trade:
            self._traded_on = view["turn"]
        if chosen == _DECLINING:
            return {"declines": True}
        self._to_take = chosen["draft_card"]
        return {"move": [action_of(move, self._to_take) for move in moves].index(chosen)}

    def _state(self, view: Message) -> Any:
        state = self._rule.initialGameState()
        del state.deck.cards
        state.agent_to_move = self._seat
        state.deck.discards = list(map(their_card, view["discards"]))
        state.board.draft = list(map(their_card, view["face_up"]))
        for agent in state.agents:
            del agent.hand
        state.agents[self._seat].hand = list(map(their_card, view["hand"]))
        for row, sides in enumerate(view["chips"]):
            for column, side in enumerate(sides):
                if side >= 0:
                    owner, is_locked = state.agents[side], [row, column] in view["locked"]
                    state.board.chips[row][column] = owner.seq_colour if is_locked else owner.colour
                    state.board.empty_coords.remove((row, column))
                    state.board.plr_coords[owner.colour].append((row, column))
        self._read_history(view)
        self._add_past(state, view)
        return state

    def _read_history(self, view: Message) -> None:
        turn, taken = view["turn"], None
        for move in reversed(view["history"]):
            if move["do"] == "take":
                taken = their_card(move["card"])
                continue
            turn -= move["do"] in ("place", "remove", "pass")
            if move["do"] in ("place", "remove", "exchange"):
                self._log[turn, move["do"] != "exchange"] = move["seat"], action_of(move, taken)

    def _add_past(self, state: Any, view: Message) -> None:
        """A Sequence is credited to the last move that went into it."""
        past = [self._log[when] for when in sorted(self._log)]
        rewards = [0] * len(past)
        for side, sequences in enumerate(view["sequence_cells"]):
            for cells in sequences:
                within = [at for at, it in enumerate(past) if list(it[1]["coords"] or ()) in cells]
                maker = state.agents[past[within[-1]][0] if within else side]
                for at in within[-1:]:
                    rewards[at] += 1
                    state.board.plr_coords[maker.colour].remove(past[at][1]["coords"])
                    state.board.new_seq = int(at == len(past) - 1) or state.board.new_seq
                maker.score = maker.completed_seqs = maker.completed_seqs + 1
                step = cells[1][0] - cells[0][0], cells[1][1] - cells[0][1]
                maker.seq_orientations.append(_ORIENTATIONS[step])
        for at, (seat, action) in enumerate(past):
            agent = state.agents[seat]
            agent.last_action, agent.discard = dict(action), action["play_card"]
            agent.agent_trace.action_reward.append((agent.last_action, rewards[at]))


def _load(path: str, rules: Message) -> Any:
    """From a copy, since agents write beside themselves and the sandbox allows that only there."""
    if not rules["draft"] or rules["line"] != 5 or len(rules["board"]) != 10:
        raise SystemExit("a course agent plays only the draft game. Give --rules draft.")
    root = Path(tempfile.mkdtemp()) / "framework"
    shutil.copytree(Path.cwd(), root)
    os.chdir(root)
    sys.path[0] = str(root)
    return importlib.import_module(path[: -len(".py")].replace("/", ".")).myAgent


def _explained(error: BaseException) -> str:
    if isinstance(error, SystemExit) and isinstance(error.code, str):
        return error.code
    words = f"{type(error).__name__}: {error}"
    if isinstance(error, ImportError) and not (error.name or "").startswith("agents"):
        words += ". To run it with another Python, add :python=PATH to the entrant"
    frames = traceback.extract_tb(error.__traceback__)
    for frame in [it for it in frames if it.filename.startswith(sys.path[0])][-1:]:
        words += f" ({Path(frame.filename).name}, line {frame.lineno}: {frame.line})"
    return words


def serve(path: str) -> None:
    """Answers seqsim until its input ends. What the agent prints goes to its log."""
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    for line in sys.stdin:
        message = json.loads(line)
        try:
            if message["type"] == "hello":
                agent_class, game = _load(path, message["rules"]), None
                answer: dict[str, Any] = {"ready": True}
            elif message["type"] == "turn" and not game and message["moves"][0]["do"] == "take":
                answer = {"move": 0}  # After a fault.
            elif message["type"] == "turn":
                view = message["view"]
                game = game or Game(agent_class, view["seat"], view["players"])
                answer = game.answer(message)
            else:
                game = None
                continue
        except BaseException as error:
            answer = {"error": _explained(error)}
        print(json.dumps({"id": message.get("id"), **answer}), file=answers, flush=True)


if __name__ == "__main__":
    serve(sys.argv[1])
