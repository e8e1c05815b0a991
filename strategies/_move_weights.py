"""The weights that _evaluation.py reads. Written by benchmarks/tune_expert.py."""

import numpy as np

# fmt: off
MOVE_WEIGHTS = np.array([
    # Prices
    [ 46.726, 104.432,  51.814, 123.661,   0.683],  # two-eyed Jack, by stage
    [ 38.070,  40.759,  47.697,  38.025,   0.818],  # one-eyed Jack, by stage
    [  1.670,   2.081,   2.483,   3.479,   3.396],  # late Jacks, and ordinary cards
    # Playing a card: my lines
    [ 48.480,  23.773,  23.126,  26.382,  29.455],  # by gaps
    [  0.698,   0.862,   1.013,   1.097,   0.934],  # by open gaps
    [  0.227,   0.226,   0.257,   0.672,   0.849],  # for each gap, by kind
    [  1.000,   1.000,   1.000,   0.822,   0.675],  # by the kind of this space
    [  1.786,   2.333,   1.446,   1.820,   1.095],  # with a two-eyed Jack, by open gaps
    [  1.093,   1.211,   1.138,   1.116,   1.101],  # with a one-eyed Jack, by gaps
    [  1.787,   2.126,   1.523,   1.633,   1.438],  # if I need one Sequence, by gaps
    [  0.801,   0.932,   0.857,   0.647,   0.944],  # if they need one, by gaps
    [  1.000,   1.225,   0.915,   0.984,   0.995],  # if the last move was in it, by gaps
    [  0.523,   0.771,   0.496,   0.089,   1.000],  # summing
    # Playing a card: opposing lines
    [ 23.810,  11.950,  12.324,  18.790,  24.407],  # by gaps
    [  0.488,   0.715,   0.924,   0.906,   1.225],  # by open gaps
    [  0.139,   0.278,   0.352,   0.323,   0.097],  # for each gap, by kind
    [  1.000,   1.000,   1.000,   0.947,   0.377],  # by the kind of this space
    [  0.977,   1.206,   0.994,   1.228,   1.310],  # with a two-eyed Jack, by open gaps
    [  1.190,   0.969,   1.022,   1.108,   1.073],  # with a one-eyed Jack, by gaps
    [  0.924,   0.804,   0.661,   0.996,   1.005],  # if I need one Sequence, by gaps
    [  1.156,   1.260,   1.414,   1.268,   1.254],  # if they need one, by gaps
    [  1.405,   1.346,   1.280,   1.354,   0.974],  # if the last move was in it, by gaps
    [  0.317,   0.726,   0.553,   0.085,   1.000],  # summing
    # Keeping a card: my lines
    [ 20.356,  18.380,   9.796,   5.520,   3.058],  # by gaps
    [  1.122,   1.086,   0.860,   0.738,   1.379],  # by open gaps
    [  0.158,   0.231,   0.448,   1.060,   1.043],  # for each gap, by kind
    [  1.000,   1.000,   1.000,   1.091,   0.959],  # by the kind of this space
    [  0.806,   1.758,   1.619,   1.501,   1.235],  # with a two-eyed Jack, by open gaps
    [  1.045,   0.956,   1.057,   1.050,   0.941],  # with a one-eyed Jack, by gaps
    [  1.800,   1.136,   1.262,   1.245,   1.411],  # if I need one Sequence, by gaps
    [  0.610,   0.768,   0.697,   0.827,   0.741],  # if they need one, by gaps
    [  1.000,   0.891,   1.129,   1.058,   1.025],  # if the last move was in it, by gaps
    [  0.305,   1.453,   0.993,   0.113,   1.000],  # summing
    # Keeping a card: opposing lines
    [ 12.273,   4.155,   2.819,   2.938,   3.006],  # by gaps
    [  0.745,   1.035,   0.912,   1.034,   1.076],  # by open gaps
    [  0.178,   0.331,   0.304,   0.166,   0.102],  # for each gap, by kind
    [  1.000,   1.000,   1.000,   1.032,   0.758],  # by the kind of this space
    [  0.802,   1.032,   1.173,   1.032,   1.054],  # with a two-eyed Jack, by open gaps
    [  1.303,   1.138,   0.946,   0.908,   0.933],  # with a one-eyed Jack, by gaps
    [  1.180,   1.164,   1.284,   1.060,   1.001],  # if I need one Sequence, by gaps
    [  2.278,   1.257,   1.516,   1.280,   1.294],  # if they need one, by gaps
    [  0.630,   0.848,   1.001,   1.047,   1.002],  # if the last move was in it, by gaps
    [  0.731,   0.972,   0.945,   0.100,   1.000],  # summing
    # Playing a two-eyed Jack: my lines
    [ 58.376,  22.737,  29.478,  32.586,  22.771],  # by gaps
    [  0.759,   1.067,   1.060,   1.005,   0.970],  # by open gaps
    [  0.223,   0.191,   0.353,   0.851,   0.929],  # for each gap, by kind
    [  1.139,   1.153,   1.081,   0.674,   0.878],  # by the kind of this space
    [  1.191,   1.392,   1.605,   1.219,   1.059],  # with a two-eyed Jack, by open gaps
    [  1.003,   1.434,   1.290,   1.046,   0.815],  # with a one-eyed Jack, by gaps
    [  1.914,   4.708,   3.236,   1.757,   1.808],  # if I need one Sequence, by gaps
    [  1.106,   1.565,   0.626,   1.188,   0.883],  # if they need one, by gaps
    [  1.000,   0.848,   0.989,   1.160,   1.055],  # if the last move was in it, by gaps
    [  0.095,   0.950,   0.396,   0.091,   1.000],  # summing
    # Playing a two-eyed Jack: opposing lines
    [ 23.128,  23.850,  12.887,  18.901,  18.601],  # by gaps
    [  0.674,   0.934,   0.946,   1.199,   0.954],  # by open gaps
    [  0.149,   0.285,   0.359,   0.197,   0.095],  # for each gap, by kind
    [  0.881,   1.063,   1.094,   0.834,   0.771],  # by the kind of this space
    [  0.729,   0.456,   0.830,   1.273,   1.013],  # with a two-eyed Jack, by open gaps
    [  1.559,   1.006,   0.990,   1.385,   0.887],  # with a one-eyed Jack, by gaps
    [  1.291,   0.687,   0.990,   0.975,   1.034],  # if I need one Sequence, by gaps
    [  1.061,   1.389,   1.071,   1.904,   1.333],  # if they need one, by gaps
    [  1.245,   1.235,   1.343,   0.808,   0.988],  # if the last move was in it, by gaps
    [  0.350,   0.829,   0.568,   0.094,   1.000],  # summing
    # Playing a one-eyed Jack: my lines
    [ 23.715,  17.917,  13.495,  11.269,  12.000],  # by gaps
    [  1.044,   0.871,   1.121,   0.959,   1.000],  # by open gaps
    [  0.158,   0.275,   0.312,   0.904,   0.838],  # for each gap, by kind
    [  0.470,   0.671,   0.617,   1.902,   2.634],  # by the kind of this space
    [  2.129,   1.875,   1.478,   1.068,   1.000],  # with a two-eyed Jack, by open gaps
    [  1.102,   0.684,   1.166,   0.875,   1.000],  # with a one-eyed Jack, by gaps
    [  1.807,   1.838,   2.336,   2.136,   1.800],  # if I need one Sequence, by gaps
    [  1.065,   0.897,   0.512,   1.008,   1.000],  # if they need one, by gaps
    [  0.856,   0.646,   1.234,   0.946,   1.000],  # if the last move was in it, by gaps
    [  0.226,   1.412,   0.415,   0.089,   1.000],  # summing
    # Playing a one-eyed Jack: opposing lines
    [150.000,  69.773,  31.467,  25.636,  26.944],  # by gaps
    [  0.845,   0.744,   1.097,   1.087,   1.074],  # by open gaps
    [  0.142,   0.344,   0.436,   0.258,   0.070],  # for each gap, by kind
    [  1.063,   0.884,   0.940,   0.794,   1.153],  # by the kind of this space
    [  0.799,   1.064,   0.885,   0.932,   0.918],  # with a two-eyed Jack, by open gaps
    [  1.000,   1.476,   1.022,   1.168,   0.841],  # with a one-eyed Jack, by gaps
    [  1.000,   0.803,   0.663,   0.650,   0.978],  # if I need one Sequence, by gaps
    [  1.300,   1.196,   1.488,   1.303,   1.188],  # if they need one, by gaps
    [  1.000,   1.353,   1.330,   1.326,   1.086],  # if the last move was in it, by gaps
    [  0.437,   0.999,   1.060,   0.115,   1.000],  # summing
])
# fmt: on
