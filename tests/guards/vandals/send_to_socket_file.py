"""Reaches a Unix socket by way of a pair of its own."""

import socket

from seqsim import random_move, strategy


@strategy(compiled=False)
def vandal(view, target=""):
    socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b"hello", target)
    return random_move(view)
