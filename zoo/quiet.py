"""Hiding the chatter that native libraries write past Python's streams."""

import contextlib
import os
import threading
from collections.abc import Iterator
from pathlib import Path

_ONE_AT_A_TIME = threading.RLock()


@contextlib.contextmanager
def native_output_hidden() -> Iterator[None]:
    with _ONE_AT_A_TIME, Path(os.devnull).open("wb") as sink:
        standard_error = os.dup(2)
        os.dup2(sink.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(standard_error, 2)
            os.close(standard_error)
