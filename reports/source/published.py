"""The two-player results of github.com/asad-exo/Sequence-Game-Theory, to compare ours with."""

SOURCE = "github.com/asad-exo/Sequence-Game-Theory"

# The study's names for its players, and the same players here.
PLAYERS = {
    "random": "random",
    "builder": "line-value:attack=1,defend=0",
    "blocker": "line-value:attack=0.2,defend=1",
    "mixed": "line-value:attack=1,defend=1",
    "mixed_save": "line-value:attack=1,defend=1,save_jacks=true",
}
# The first player named against the second, in percent.
WIN_RATES = {
    ("random", "builder"): 1.3,
    ("random", "blocker"): 1.0,
    ("random", "mixed"): 0.9,
    ("random", "mixed_save"): 0.4,
    ("builder", "blocker"): 48.0,
    ("builder", "mixed"): 43.0,
    ("builder", "mixed_save"): 38.2,
    ("blocker", "mixed"): 45.3,
    ("blocker", "mixed_save"): 38.7,
    ("mixed", "mixed_save"): 43.9,
}
# Each against itself, over 10,000 deals.
FIRST_PLAYER = dict(zip(PLAYERS, (52.4, 53.5, 55.1, 54.4, 54.8), strict=True))
MEDIAN_TURNS = dict(zip(PLAYERS, (80, 41, 55, 49, 52), strict=True))
