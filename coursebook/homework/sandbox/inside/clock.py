"""Time that a busy machine does not add to."""

import contextlib
import time
from collections.abc import Iterable

import psutil

IDLE = 0.03  # the share of a core below which code is waiting for something, and not working


class Clock:
    """Counts the processor time that some processes use, and the time that they sit idle."""

    def __init__(self) -> None:
        self.seconds, self.used, self.read_at = 0.0, 0.0, time.monotonic()

    def advance(self, family: Iterable[psutil.Process]) -> None:
        if (passed := time.monotonic() - self.read_at) < 0.5:
            return
        used = 0.0
        for process in family:
            with contextlib.suppress(psutil.Error):
                used += sum(process.cpu_times()[:4])
        worked = used - self.used
        # A long gap between readings is the machine's doing, so it counts as one second at most.
        self.seconds += worked if worked > IDLE * passed else min(passed, 1)
        self.used, self.read_at = used, time.monotonic()
