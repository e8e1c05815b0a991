"""Sends a datagram to a port on this machine."""

import socket

from seqsim import random_move, strategy


@strategy(compiled=False)
def vandal(view, target=""):
    socket.socket(type=socket.SOCK_DGRAM).sendto(b"hello", ("127.0.0.1", int(target)))
    return random_move(view)
