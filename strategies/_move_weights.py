"""The weights that _evaluation.py reads. Written by benchmarks/tune_expert.py."""

import numpy as np

# fmt: off
MOVE_WEIGHTS = np.array([
    # Prices
    [ 56.981,  68.455,  58.271,  72.692,   0.856],  # two-eyed Jack, by stage
    [ 41.376,  44.599,  51.935,  46.998,   0.835],  # one-eyed Jack, by stage
    [  1.344,   1.826,   2.206,   2.904,   3.223],  # late Jacks, and ordinary cards
    # Playing a card: my lines
    [ 42.535,  24.458,  22.320,  24.605,  31.653],  # by gaps
    [  0.672,   0.768,   1.004,   1.037,   0.941],  # by open gaps
    [  0.183,   0.216,   0.250,   0.697,   0.907],  # for each gap, by kind
    [  1.000,   1.000,   1.000,   0.760,   0.678],  # by the kind of this space
    [  2.199,   2.826,   1.788,   2.187,   1.085],  # with a two-eyed Jack, by open gaps
    [  0.962,   1.266,   1.189,   1.205,   1.002],  # with a one-eyed Jack, by gaps
    [  1.773,   2.598,   2.016,   1.884,   1.565],  # if I need one Sequence, by gaps
    [  0.879,   1.097,   1.014,   0.960,   0.773],  # if they need one, by gaps
    [  1.000,   1.438,   1.054,   0.846,   1.042],  # if the last move was in it, by gaps
    [  0.443,   0.928,   0.468,   0.102,   1.000],  # summing
    # Playing a card: opposing lines
    [ 23.762,  12.608,  10.335,  17.328,  24.814],  # by gaps
    [  0.452,   0.657,   0.868,   0.957,   1.171],  # by open gaps
    [  0.140,   0.273,   0.353,   0.317,   0.069],  # for each gap, by kind
    [  1.000,   1.000,   1.000,   0.859,   0.346],  # by the kind of this space
    [  1.028,   1.305,   1.505,   1.452,   1.580],  # with a two-eyed Jack, by open gaps
    [  1.442,   1.162,   1.093,   1.205,   1.209],  # with a one-eyed Jack, by gaps
    [  0.996,   0.974,   0.955,   0.641,   0.859],  # if I need one Sequence, by gaps
    [  1.055,   1.455,   1.529,   1.482,   1.433],  # if they need one, by gaps
    [  1.541,   1.326,   1.648,   1.445,   1.031],  # if the last move was in it, by gaps
    [  0.357,   0.782,   0.480,   0.080,   1.000],  # summing
    # Keeping a card: my lines
    [ 20.171,  15.108,  10.547,   5.597,   3.104],  # by gaps
    [  1.021,   1.018,   0.886,   0.872,   1.217],  # by open gaps
    [  0.138,   0.267,   0.452,   1.076,   1.127],  # for each gap, by kind
    [  1.000,   1.000,   1.000,   0.934,   1.054],  # by the kind of this space
    [  1.329,   2.078,   1.900,   1.647,   1.309],  # with a two-eyed Jack, by open gaps
    [  1.060,   0.925,   1.055,   1.177,   0.970],  # with a one-eyed Jack, by gaps
    [  1.800,   1.798,   1.380,   1.305,   1.617],  # if I need one Sequence, by gaps
    [  0.536,   0.997,   0.849,   0.784,   0.907],  # if they need one, by gaps
    [  1.000,   0.677,   1.165,   1.019,   0.992],  # if the last move was in it, by gaps
    [  0.295,   1.017,   0.632,   0.103,   1.000],  # summing
    # Keeping a card: opposing lines
    [  9.147,   3.388,   2.644,   2.491,   3.742],  # by gaps
    [  0.493,   1.040,   0.851,   0.759,   1.423],  # by open gaps
    [  0.187,   0.286,   0.363,   0.171,   0.098],  # for each gap, by kind
    [  1.000,   1.000,   1.000,   0.963,   0.493],  # by the kind of this space
    [  1.534,   1.421,   1.106,   1.161,   1.265],  # with a two-eyed Jack, by open gaps
    [  1.009,   0.960,   1.008,   1.038,   0.971],  # with a one-eyed Jack, by gaps
    [  0.651,   0.900,   0.931,   0.889,   0.985],  # if I need one Sequence, by gaps
    [  0.704,   1.608,   1.506,   1.099,   1.111],  # if they need one, by gaps
    [  0.911,   0.750,   0.969,   0.888,   1.014],  # if the last move was in it, by gaps
    [  0.900,   0.920,   1.095,   0.100,   1.000],  # summing
    # Playing a two-eyed Jack: my lines
    [ 55.550,  33.858,  33.093,  27.870,  25.704],  # by gaps
    [  0.818,   1.072,   1.208,   0.921,   1.044],  # by open gaps
    [  0.214,   0.285,   0.348,   0.932,   1.030],  # for each gap, by kind
    [  1.434,   1.228,   1.127,   0.679,   0.751],  # by the kind of this space
    [  1.183,   1.634,   1.769,   1.003,   1.028],  # with a two-eyed Jack, by open gaps
    [  0.946,   0.915,   0.916,   1.363,   0.786],  # with a one-eyed Jack, by gaps
    [  1.714,   1.898,   1.930,   2.074,   1.429],  # if I need one Sequence, by gaps
    [  1.164,   1.270,   0.866,   0.665,   1.464],  # if they need one, by gaps
    [  1.000,   1.049,   1.043,   0.666,   0.947],  # if the last move was in it, by gaps
    [  0.051,   0.703,   0.374,   0.110,   1.000],  # summing
    # Playing a two-eyed Jack: opposing lines
    [ 25.874,  10.414,  13.066,  22.534,  20.631],  # by gaps
    [  0.418,   0.969,   0.896,   1.136,   1.088],  # by open gaps
    [  0.177,   0.292,   0.417,   0.201,   0.082],  # for each gap, by kind
    [  0.641,   1.132,   1.396,   0.746,   0.585],  # by the kind of this space
    [  0.675,   1.148,   0.639,   0.621,   0.852],  # with a two-eyed Jack, by open gaps
    [  1.734,   1.019,   1.338,   0.864,   0.800],  # with a one-eyed Jack, by gaps
    [  0.557,   1.594,   1.075,   0.705,   1.010],  # if I need one Sequence, by gaps
    [  1.201,   1.936,   1.457,   1.338,   1.469],  # if they need one, by gaps
    [  1.536,   0.903,   1.087,   0.911,   1.019],  # if the last move was in it, by gaps
    [  0.275,   1.274,   0.384,   0.092,   1.000],  # summing
    # Playing a one-eyed Jack: my lines
    [ 23.802,  17.621,  16.079,  11.002,  12.000],  # by gaps
    [  1.039,   1.044,   0.773,   1.299,   1.000],  # by open gaps
    [  0.209,   0.279,   0.325,   0.811,   0.727],  # for each gap, by kind
    [  0.511,   0.616,   0.638,   1.984,   2.717],  # by the kind of this space
    [  2.017,   1.519,   1.633,   1.391,   1.000],  # with a two-eyed Jack, by open gaps
    [  1.016,   1.138,   0.879,   1.158,   1.000],  # with a one-eyed Jack, by gaps
    [  2.174,   2.058,   1.812,   1.055,   1.800],  # if I need one Sequence, by gaps
    [  1.045,   0.907,   0.837,   0.953,   1.000],  # if they need one, by gaps
    [  1.094,   0.972,   0.884,   0.833,   1.000],  # if the last move was in it, by gaps
    [  0.176,   1.631,   0.499,   0.081,   1.000],  # summing
    # Playing a one-eyed Jack: opposing lines
    [150.000,  70.302,  30.773,  23.769,  33.705],  # by gaps
    [  0.782,   0.802,   1.128,   1.276,   1.028],  # by open gaps
    [  0.174,   0.378,   0.463,   0.256,   0.088],  # for each gap, by kind
    [  0.972,   0.787,   0.830,   1.448,   1.020],  # by the kind of this space
    [  1.339,   1.083,   0.840,   0.982,   1.200],  # with a two-eyed Jack, by open gaps
    [  1.000,   1.345,   0.954,   1.088,   0.967],  # with a one-eyed Jack, by gaps
    [  1.000,   1.121,   0.888,   0.809,   0.982],  # if I need one Sequence, by gaps
    [  1.300,   1.362,   1.316,   1.468,   1.211],  # if they need one, by gaps
    [  1.000,   1.282,   1.586,   1.377,   0.694],  # if the last move was in it, by gaps
    [  0.387,   1.026,   1.233,   0.182,   1.000],  # summing
])
# fmt: on
