"""How much time and memory a submission may use."""

from dataclasses import dataclass

CELL_SECONDS, CELLS_OF_TIME, MEMORY_GIB = 60, 5, 2


@dataclass(frozen=True)
class Limits:
    seconds: float  # for one cell. A whole notebook gets CELLS_OF_TIME times as long
    memory: int
