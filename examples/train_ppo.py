"""Trains a policy for Sequence with masked PPO, and saves it as a plug-in that needs no torch."""

import argparse
import shutil
import time
from functools import partial
from pathlib import Path

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.env_util import make_vec_env
from torch import nn

from seqsim import rl

WIDTH = 32
GAMES_AT_ONCE = 64
SECONDS_BETWEEN_CHECKPOINTS = 10
TEST_SEED = 2**32  # Above every seed that training can have.


class CellNetwork(nn.Module):
    """Scores every cell with the same weights, so what it learns at one holds at all."""

    latent_dim_pi = 1  # Unused: see CellPolicy.
    latent_dim_vf = WIDTH

    def __init__(self, planes):
        super().__init__()
        self.planes = planes
        self.cell = nn.Sequential(
            nn.Linear(planes, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH), nn.ReLU()
        )
        self.logit = nn.Linear(WIDTH, 1)
        self.board = nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.ReLU())

    def forward(self, observations):
        cells = self.cell(observations.unflatten(1, (self.planes, -1)).mT)
        logits = nn.functional.pad(self.logit(cells).squeeze(2), (0, 2))  # Pass and exchange.
        return logits, self.board(cells.sum(1) / 10)  # In a mean, one vital cell would be lost.

    def forward_actor(self, observations):
        return self(observations)[0]

    def forward_critic(self, observations):
        return self(observations)[1]


class CellPolicy(MaskableActorCriticPolicy):
    """Takes its logits straight from a CellNetwork."""

    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs, ortho_init=False)
        self.action_net = nn.Identity()

    def _build_mlp_extractor(self):
        self.mlp_extractor = CellNetwork(self.observation_space.shape[0])


class Checkpoints(BaseCallback):
    """Every few seconds, says how training goes and saves the policy as it stands."""

    def __init__(self, folder, steps):
        super().__init__()
        self.folder, self.steps, self.due = folder, steps, 0

    def _on_step(self):
        return True

    def _on_rollout_end(self):
        if time.monotonic() < self.due:
            return
        self.due = time.monotonic() + SECONDS_BETWEEN_CHECKPOINTS
        save_plugin(self.model, self.folder)
        rewards = [game["r"] for game in self.model.ep_info_buffer]
        won = f"won {sum(it > 0 for it in rewards)} of its last {len(rewards)} games"
        print(f"{self.num_timesteps:,} of {self.steps:,} steps: {won}. Saved.", flush=True)


def train(opponent, steps, seed, folder):
    """A model that has played so many moves against an entrant."""
    games = make_vec_env(partial(rl.single_env, opponent), GAMES_AT_ONCE)
    model = MaskablePPO(
        CellPolicy,
        games,
        n_steps=64,
        batch_size=256,
        n_epochs=1,
        ent_coef=0.02,
        learning_rate=lambda remaining: 4e-3 * remaining,
        gamma=1.0,
        gae_lambda=0.7,
        seed=seed * GAMES_AT_ONCE,  # Game i gets this plus i, so two seeds share no deals.
        device="cpu",
    )
    return model.learn(steps, Checkpoints(folder, steps))


def save_plugin(model, folder):
    """Writes the folder that seqsim takes as an entrant."""
    network, weights = model.policy.mlp_extractor, {}
    for number, layer in enumerate([*network.cell[::2], network.logit]):
        weights[f"weight{number}"] = layer.weight.detach().numpy()
        weights[f"bias{number}"] = layer.bias.detach().numpy()
    folder.mkdir(parents=True, exist_ok=True)
    np.savez(folder / ".new.npz", **weights)
    (folder / ".new.npz").replace(folder / "weights.npz")  # A stop leaves the last one whole.
    shutil.copy(Path(__file__).with_name("ppo_bot.py"), folder / "bot.py")


def score(model, opponent, games=2000):
    """The model's share of the points, with its best move always played. A draw is half."""
    env = rl.vector_env(games, opponent)
    observations, _ = env.reset(seed=TEST_SEED)
    points, is_playing = np.zeros(games), np.ones(games, bool)
    while is_playing.any():
        masks = env.action_masks()
        actions, _ = model.predict(observations, action_masks=masks, deterministic=True)
        observations, rewards, terminated, truncated, _ = env.step(actions)
        points[is_playing] = (rewards[is_playing] + 1) / 2
        is_playing &= ~(terminated | truncated)
    margin = 1.96 * points.std() / games**0.5
    return f"{points.mean():.1%} ± {margin:.1%} against {opponent} (95%, {games:,} games)"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("ppo"), help="a new folder")
    parser.add_argument("--opponent", default="greedy", help="any entrant")
    parser.add_argument("--steps", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.out.exists():
        parser.error(f"{options.out} exists already. Name a new folder with --out.")
    torch.set_num_threads(1)
    model = train(options.opponent, options.steps, options.seed, options.out)
    save_plugin(model, options.out)
    print(f"Trained in {time.process_time():.0f} CPU-seconds, and saved in {options.out}.")
    for opponent in ("random", "greedy"):
        print(score(model, opponent))


if __name__ == "__main__":
    main()
