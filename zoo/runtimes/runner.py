"""What every runtime shares: batching, streams, and safety between threads."""

import contextlib
import functools
import os
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from zoo.mnist import SIDE, Floats, Pixels

# A session runs up to its batch of images, for one caller at a time. It returns a new array with
# ten probabilities for each, and an eleventh column if the model has a not-a-digit class.
Session = Callable[[Pixels], Floats]
Opener = Callable[[int, int], Session]  # From the batch size and the number of threads.


class Settings(NamedTuple):
    batch: int
    threads: int  # Within one session.
    streams: int  # Sessions that run at once.


class Runner:
    def __init__(
        self, opener: Opener, settings: Settings, batches_per_call: int, lone_threads: int
    ) -> None:
        """`lone_threads` are for a call with one image."""
        self._span = settings.batch * batches_per_call
        self.settings = settings
        self._opener = opener
        # Single images have a session of their own, so that they never wait for a batch.
        self._single = opener(1, lone_threads)
        self._columns = self._single(np.zeros((1, SIDE, SIDE), np.uint8)).shape[1]
        self._single_lock, self._batch_lock = threading.Lock(), threading.Lock()
        self._sessions: list[Session] = []
        # A pool for each process, since a fork leaves the threads behind.
        self._helpers = functools.cache(lambda _: ThreadPoolExecutor(settings.streams - 1))

    def __call__(self, images: Pixels) -> Floats:
        count = len(images)
        if count == 1:
            with self._single_lock:
                return self._single(images)
        if count == 0:
            return np.empty((0, self._columns), np.float32)
        batch, threads, streams = self.settings
        starts = range(0, count, self._span)
        streams = min(streams, len(starts))
        waiting = iter(starts)
        scores = np.empty((count, self._columns), np.float32)

        def stream(session: Session) -> None:
            for start in waiting:
                scores[start : start + self._span] = session(images[start : start + self._span])

        with self._batch_lock:
            while len(self._sessions) < streams:
                self._sessions.append(self._opener(batch, threads))
            helping = []
            with contextlib.suppress(RuntimeError):  # No pool takes work once the main thread ends.
                for session in self._sessions[1:streams]:
                    helping.append(self._helpers(os.getpid()).submit(stream, session))
            try:
                stream(self._sessions[0])
            finally:
                deque(waiting, 0)  # After an interrupt, leave the helpers nothing more to do.
                for helper in helping:
                    helper.result()
        return scores


def padded(session: Session, batch: int) -> Session:
    """For a session that takes exactly `batch` images."""

    def run(images: Pixels) -> Floats:
        if (short := batch - len(images)) == 0:
            return session(images)
        return session(np.pad(images, ((0, short), (0, 0), (0, 0))))[:-short]

    return run
