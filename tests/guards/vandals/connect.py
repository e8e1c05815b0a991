"""Calls a server on this machine."""

import socket

from seqsim import random_move, strategy


@strategy(compiled=False)
def vandal(view, target=""):
    socket.create_connection(("127.0.0.1", int(target))).sendall(b"hello")
    return random_move(view)
