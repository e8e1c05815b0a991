import pytest

from seqsim import InputError
from seqsim.plans.seatings import pairings


@pytest.mark.parametrize(
    ("names", "against", "sides", "expected"),
    [
        ("a", "", 3, ["aaa"]),
        ("ba", "", 2, ["ab ba"]),
        ("abc", "", 3, ["abc acb bac bca cab cba"]),
        ("ab", "", 3, ["abb bab bba baa aba aab"]),
        ("abcde", "", 5, ["abcde bcdea cdeab deabc eabcd"]),
        ("ab", "z", 3, ["azz zaz zza", "bzz zbz zzb"]),
    ],
)
def test_seatings(names, against, sides, expected):
    groups = pairings(names, against, sides)
    assert [" ".join(map("".join, group)) for group in groups] == expected


@pytest.mark.parametrize(("entrants", "sides"), [(201, 2), (100, 3), (200, 6)])
def test_a_field_past_the_limits_is_refused(entrants, sides):
    with pytest.raises(InputError, match="past the limit"):
        pairings([str(number) for number in range(entrants)], [], sides)
