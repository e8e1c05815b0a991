"""Sequence for reinforcement learning: three environments, and their encoding for plug-ins."""

try:
    import gymnasium

    from seqsim.rl.aec import env
    from seqsim.rl.single import ENV_ID, single_env
    from seqsim.rl.vector import vector_env
except ModuleNotFoundError as error:
    if (error.name or "").partition(".")[0] not in ("gymnasium", "pettingzoo"):
        raise
    raise ModuleNotFoundError(
        "seqsim.rl needs Gymnasium and PettingZoo, which come with the extra sequence-sim[rl]. "
        'In seqsim\'s folder, run: pip install ".[rl]"',
        name=error.name,
    ) from None

from seqsim.games.sequence.encoding import action_mask, move_of, observe

gymnasium.register(
    ENV_ID, "seqsim.rl.single:SingleEnv", vector_entry_point="seqsim.rl.vector:make_vec"
)

__all__ = ["action_mask", "env", "move_of", "observe", "single_env", "vector_env"]
