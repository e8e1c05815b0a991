import pytest

from seqsim import InputError
from seqsim.plans.options import parse_count


@pytest.mark.parametrize("typed", ["250000", "250_000", "250k", "250K", "0.25M", "250,000", 2.5e5])
def test_counts_of_games(typed):
    assert parse_count(typed) == 250_000


@pytest.mark.parametrize(
    "typed", ["0", "-5", "1.5", "many", "", "1.000", "2,5k", "1e30", "_", True]
)
def test_bad_counts_of_games(typed):
    with pytest.raises(InputError, match="--games"):
        parse_count(typed)
