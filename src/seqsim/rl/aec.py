"""The PettingZoo environment: a learner in every seat."""

from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box, Dict
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from seqsim.engine.outcome import PLAYING, TIE, TURN_LIMIT, WON
from seqsim.games.sequence.encoding import packed_move, write_mask, write_planes
from seqsim.games.sequence.play.state import State, View
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.rl.loop import resign, reward_of
from seqsim.rl.table import (
    NOT_DEALT,
    RENDER_MODES,
    Actions,
    LearningTable,
    checked_render_mode,
    draw,
    engine_seed,
    seen_from,
    whole_seed,
)


class TurnEnv(AECEnv[str, dict[str, Any], Any]):  # type: ignore[misc]
    """Agent `player_i` has seat `i`. Partners share their side's reward."""

    metadata = {  # noqa: RUF012
        "name": "sequence_v0",
        "render_modes": RENDER_MODES,
        "is_parallelizable": False,
    }

    def __init__(self, render_mode: str | None, **table: Any) -> None:
        self.render_mode = checked_render_mode(render_mode)
        self._table = LearningTable.of(table)
        self._stepper = self._table.new_stepper()
        self._next_deal = self._table.first_deal
        self._seats = {f"player_{seat}": seat for seat in range(self._table.players)}
        self._is_dealt = False
        self.possible_agents = list(self._seats)
        self.agents: list[str] = []
        self.action_spaces = {agent: Actions(self._table.actions) for agent in self._seats}
        self.observation_spaces = {
            agent: Dict(
                observation=self._table.observation_space(),
                action_mask=Box(0, 1, (self._table.actions,), np.int8),
            )
            for agent in self._seats
        }

    @property
    def _state(self) -> State:
        return self._stepper.table

    @property
    def view(self) -> View:
        """What the selected agent may know, for seqsim's helpers."""
        return self._seen_by_selected().view

    def observation_space(self, agent: str) -> Any:
        """A dictionary of `observation` and `action_mask`."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        """One action for each cell, then passing, then turning in a dead card."""
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Starts the next deal, or the first of a seed."""
        stepper = self._stepper
        if seed is not None:
            stepper.reseed(engine_seed(whole_seed(seed)))
            self._next_deal = self._table.first_deal
        stepper.begin(self._next_deal)
        self.agents, self._is_dealt = list(self._seats), True
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {"deal": self._next_deal} for agent in self.agents}
        self._next_deal += 1
        self._select_mover()

    def agent_iter(self, max_iter: int = 2**63) -> Any:
        """Each agent in its turn. Without a game, the loop would end at once and say nothing."""
        self._check_has_agents()
        return super().agent_iter(max_iter)

    def last(self, observe: bool = True) -> Any:
        """The selected agent's observation, reward, termination, truncation and info."""
        self._check_has_agents()
        return super().last(observe)

    def observe(self, agent: str) -> dict[str, Any]:
        """What an agent knows. One that waits for its turn has no legal action."""
        self._check_dealt()
        seat, state, table = self._seats[agent], self._state, self._table
        planes, mask = np.empty(table.shape, np.int8), np.zeros(table.actions, np.int8)
        write_planes.for_shape(self._stepper.shape).call(
            state, seat, planes.reshape(-1, table.cells)
        )
        if seat == state.seat or state.end != PLAYING:
            write_mask.native(state, mask.view(np.bool_))
        return {"observation": planes, "action_mask": mask}

    def step(self, action: Any) -> None:
        """Makes the selected agent's move. Once the game is over, each agent steps with None."""
        self._check_has_agents()
        state = self._state
        if state.end != PLAYING:
            self._was_dead_step(action)
            return
        number = self._table.action_number(action)
        move = packed_move.native(state, number)
        if move:
            self._stepper.play(move)
        elif self._table.illegal_loses:
            resign.function(state)
        else:
            raise self._table.illegal(number, f"for {self.agent_selection}")
        if state.end != PLAYING:
            self._settle()
        self._select_mover()

    def render(self) -> Any:
        """The table as text or as pixels, or printed if `render_mode` is `human`."""
        return draw(self._seen_by_selected(), self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""

    def _settle(self) -> None:
        end, winners = self._state.end, self._state.winners
        for agent, seat in self._seats.items():
            self.rewards[agent] = float(reward_of.function(end, winners, seat % self._table.sides))
            self.terminations[agent], self.truncations[agent] = end in (WON, TIE), end == TURN_LIMIT
        self._accumulate_rewards()

    def _select_mover(self) -> None:
        self.agent_selection = self.possible_agents[self._state.seat]
        if self.render_mode == "human":
            self.render()

    def _seen_by_selected(self) -> SequenceStepper:
        self._check_dealt()
        return seen_from(self._stepper, self._seats[self.agent_selection])

    def _check_has_agents(self) -> None:
        if not self.agents:
            raise ResetNeeded(NOT_DEALT)

    def _check_dealt(self) -> None:
        if not self._is_dealt:
            raise ResetNeeded(NOT_DEALT)


def env(*, render_mode: str | None = None, **table: Any) -> TurnEnv:
    """A PettingZoo AEC environment. `table` takes the options of `Position`."""
    return TurnEnv(render_mode, **table)
