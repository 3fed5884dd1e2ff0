"""Sharing one image between cores.

A stage takes microseconds, less than it takes to wake a thread, so helpers spin on a board with a
line for each. A job that no helper has taken up is taken back, so none is ever waited for.
"""

import threading
import time
from collections.abc import Callable

import numpy as np

from zoo.fast.plan import aligned
from zoo.fast.simd import give_way, inlined, peek, swap_if

_IDLE, _BUSY = -1, -2  # Any other entry is a job.
_LINE = 16  # Entries from one helper's to the next, so that no two share a cache line.
# A thread looks at the board for some microseconds, then gives way: its partner may share its core.
_LOOKS = 20_000
_PATIENCE = 400  # Times that an idle helper gives way, in about a millisecond, before it ends.
_SOON = 3e-4  # Seconds. Calls much further apart than this would find the helpers gone again.


@inlined
def size(board: np.ndarray) -> int:
    """The helpers and their caller."""
    return len(board) // _LINE


@inlined
def offer(board: np.ndarray, job: int) -> None:
    for helper in range(1, size(board)):
        swap_if(board, helper * _LINE, _IDLE, job)


@inlined
def taken_back(board: np.ndarray, helper: int, job: int) -> bool:
    """If not, the helper has done the job by the time that this returns."""
    if peek(board, helper * _LINE) == job and swap_if(board, helper * _LINE, job, _IDLE):
        return True
    while True:
        for _ in range(_LOOKS):
            if peek(board, helper * _LINE) == _IDLE:
                return False
        give_way()


@inlined
def next_job(board: np.ndarray, helper: int) -> int:
    """Report the last job done, and wait for another. Negative if none comes."""
    swap_if(board, helper * _LINE, _BUSY, _IDLE)
    for _ in range(_PATIENCE):
        for _ in range(_LOOKS):
            job: int = peek(board, helper * _LINE)
            if job >= 0 and swap_if(board, helper * _LINE, job, _BUSY):
                return job
        give_way()
    return _IDLE


class Team:
    """`assist(board, helper)` does jobs, without the GIL, for as long as they come."""

    def __init__(self, threads: int, assist: Callable[[np.ndarray, int], None]) -> None:
        self.board = aligned(np.full(threads * _LINE, _IDLE, np.int64))
        self._assist = assist
        self._helpers = {helper: threading.Thread() for helper in range(1, threads)}
        self._missed_at = 0.0
        if threads > 1:
            assist(self.board, 1)  # Compile it now: in a helper that would hold the callers' GIL.

    def missed(self) -> None:
        """A helper's share was left to the caller. Start it, if images are coming quickly."""
        before, self._missed_at = self._missed_at, time.perf_counter()
        if self._missed_at - before > _SOON:
            return
        for helper, thread in self._helpers.items():
            if not thread.is_alive():
                thread = threading.Thread(target=self._assist, args=(self.board, helper))
                self._helpers[helper] = thread
                thread.start()
