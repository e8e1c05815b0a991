"""Seeds that people type, and secret ones."""

import hashlib
import secrets

MAX_SEED = 2**63 - 1  # The largest that is not secret.
MAX_SECRET_SEED = 10**24 - 1  # About 80 bits.


def secret_seed() -> int:
    """A new one, which is always 24 digits long."""
    least = (MAX_SECRET_SEED + 1) // 10
    return least + secrets.randbelow(MAX_SECRET_SEED + 1 - least)


def is_secret(seed: int) -> bool:
    """Whether a bot that knows its own random stream is no nearer to knowing the cards."""
    return seed > MAX_SEED


def seed_keys(seed: int) -> tuple[int, int]:
    """The engine's `seed` and `secret`."""
    if not is_secret(seed):
        return seed, 0
    both = int.from_bytes(hashlib.blake2b(b"%d" % seed, digest_size=16).digest())
    return both >> 65, both & MAX_SEED | 1
