"""How much time, memory and space a submission may use."""

from dataclasses import dataclass

# The slowest right loop tried (1,999 cluster resamples, each grown by pd.concat) takes 110 seconds.
CELL_SECONDS, CELLS_OF_TIME, MEMORY_GIB = 360, 3, 2
MOST_PROCESSES, SCRATCH_BYTES, START_SECONDS = 64, 200 * 2**20, 120


@dataclass(frozen=True)
class Limits:
    seconds: float  # for one cell, as inside/clock.py counts them
    memory: int

    @property
    def whole(self) -> float:
        """The seconds for a whole notebook."""
        return CELLS_OF_TIME * self.seconds

    @property
    def deadline(self) -> int:
        """The seconds on the wall after which a run ends, however busy the machine."""
        return int(START_SECONDS + 10 * self.whole)
