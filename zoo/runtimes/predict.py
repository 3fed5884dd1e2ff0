"""Keras's `model.predict`, as most programs call it."""

from zoo import mnist
from zoo.mnist import Floats, Pixels
from zoo.runtimes.onednn import never_alone
from zoo.runtimes.runner import Opener, Session
from zoo.sources import Source


def opener(source: Source, precision: str) -> Opener:
    model = source.served()

    def open_session(batch: int, threads: int) -> Session:
        def run(images: Pixels) -> Floats:
            scores: Floats = model.predict(mnist.as_input(images), batch, verbose=0)
            return scores

        return never_alone(run)

    return open_session
