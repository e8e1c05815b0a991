"""Calls a public function on the `pool` fixture, which spares the start of new workers."""

from contextlib import nullcontext
from unittest import mock


def on_pool(pool, function, *arguments, **options):
    with mock.patch(f"{function.__module__}.WorkerPool", lambda _: nullcontext(pool)):
        return function(*arguments, **options)
