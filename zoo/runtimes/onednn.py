"""A way round TensorFlow's slowest case.

Without AVX-512, oneDNN convolves a lone image in plain reference code, up to 100 times as slowly as
it does two.
"""

import cv2
import numpy as np

from zoo.runtimes.runner import Session

_AVX2, _AVX512 = 11, 13  # OpenCV's numbers. It answers at once, and `machine.has` in a second.


def never_alone(run: Session) -> Session:
    if cv2.checkHardwareSupport(_AVX512) or not cv2.checkHardwareSupport(_AVX2):
        return run
    return lambda images: run(np.repeat(images, 2, 0))[:1] if len(images) == 1 else run(images)
