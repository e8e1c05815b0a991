"""The figures that the rules guide gives for the classic game."""

from fractions import Fraction

from seqsim.games.odds import Claim

CLAIMS = (
    Claim("spaces", 100),
    Claim("card-spaces", 96, detail="48 cards, each twice"),
    Claim("free-corners", 4),
    Claim("lines", 192),
    Claim("corner-lines", 12),
    Claim("deck", 104),
    Claim("jacks", 8),
    Claim("draw-jack", Fraction(1, 13)),
    Claim("two-eyed-7", Fraction("0.25"), "percent"),
    Claim("two-eyed-6", Fraction("0.21"), "percent"),
    Claim("two-eyed-3", Fraction("0.11"), "percent"),
    Claim("any-jack-7", Fraction("0.44"), "percent"),
    Claim("any-jack-6", Fraction("0.39"), "percent"),
    Claim("any-jack-3", Fraction("0.22"), "percent"),
    Claim("table-sizes", 8, detail="2, 3, 4, 6, 8, 9, 10 or 12"),
    Claim("fewest-chips", 9),
    Claim("fewest-chips-corners", 9, "below"),
)
