"""One Parquet file from more frames than memory would hold."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain
from queue import Full, Queue
from typing import BinaryIO

import polars as pl
from polars.io.plugins import register_io_source

_LOOK_EVERY = 0.1  # Seconds.


def stream_parquet(frames: Iterator[pl.DataFrame], file: BinaryIO) -> None:
    """Writes frames of one schema. They are made in this thread, which Ctrl-C can reach."""
    first = next(frames)
    waiting: Queue[pl.DataFrame | None] = Queue(maxsize=1)

    def taken(*_query: object) -> Iterator[pl.DataFrame]:
        while (frame := waiting.get()) is not None:
            yield frame

    def hand_over(frame: pl.DataFrame | None) -> bool:
        while not writing.done():
            with suppress(Full):
                waiting.put(frame, timeout=_LOOK_EVERY)
                return True
        return False

    with ThreadPoolExecutor(1) as thread:
        source = register_io_source(taken, schema=first.schema)
        writing = thread.submit(source.sink_parquet, file, compression_level=1)
        try:
            all(map(hand_over, chain([first], frames)))
        finally:
            hand_over(None)
            with suppress(Full):  # If the writer has failed, its reader may still be waiting.
                waiting.put_nowait(None)
        writing.result()
