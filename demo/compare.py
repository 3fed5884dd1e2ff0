"""The Compare tab: every variant reads the same digits."""

import time
from collections import Counter
from typing import Any

from demo.menu import Menu
from demo.messages import FoundMessage
from zoo.errors import UsageError

_MOST_DIGITS = 30


def compare(menu: Menu, message: FoundMessage) -> dict[str, Any]:
    found = message.opened()
    if len(found.parts) > _MOST_DIGITS:
        raise UsageError(f"Compare takes up to {_MOST_DIGITS} digits at a time.")
    rows = []
    for name, classifier in menu.everything.items():
        started = time.perf_counter()
        reading = classifier.read_found(found)
        seconds = time.perf_counter() - started
        if reading.text:
            confidence = reading.confidence
        else:
            confidence = max((digit.not_a_digit or 0 for digit in reading.digits), default=0)
        rows.append(
            {
                "name": name,
                "text": reading.text,
                "confidence": confidence,
                "ms": 1e3 * seconds,
            }
        )
    majority, _ = Counter(row["text"] for row in rows).most_common(1)[0]
    return {"rows": rows, "majority": majority}
