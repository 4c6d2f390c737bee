"""Run long work: in seeded batches, side by side if asked, with a progress bar for a person."""

import sys
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController
from tqdm import tqdm

from ..checks import Array, Seed, require_count, require_memory
from .statistic import Statistic

BATCH_CELLS = 2**16  # numbers per working array: small enough to stay in the processor's cache
PATIENCE = 2  # seconds before a progress bar appears
TASKS = 50  # about how many pieces the work is cut into, for the workers and the progress bar

# Once it has freed a large block, Linux's allocator reuses memory between batches, in place of
# handing it back and asking again. That is up to three times as fast. The block is never touched.
np.empty(32 * BATCH_CELLS)


def progress(steps: Iterable[Any], total: int, label: str) -> Iterable[Any]:
    """Show a bar on long work, in a terminal or a notebook, unless TQDM_DISABLE is set."""
    if "ipykernel" in sys.modules:
        screen = sys.stdout  # Jupyter keeps a red box for stderr, even once the bar has gone
    elif sys.stderr and sys.stderr.isatty():
        screen = sys.stderr
    else:
        return steps
    layout = "{l_bar}{bar}| {remaining} left"
    return tqdm(steps, label, total, file=screen, delay=PATIENCE, leave=False, bar_format=layout)


@cache
def thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def on_one_thread(work: Callable[[Any], Any], task: Any) -> Any:
    """With one BLAS thread, sums are added in the same order here and on every worker."""
    with thread_pools().limit(limits=1), np.errstate(all="ignore"):
        return work(task)


def spread(work: Callable[[Any], Any], tasks: list[Any], n_jobs: int | None, label: str) -> list:
    """`work(task)` for each task, in order, on any number of joblib workers."""
    import joblib

    if joblib.effective_n_jobs(n_jobs) == 1:
        results = (on_one_thread(work, task) for task in tasks)
    else:
        calls = (joblib.delayed(on_one_thread)(work, task) for task in tasks)
        results = joblib.Parallel(n_jobs, return_as="generator")(calls)
    return list(progress(results, len(tasks), label))


def entropy_from(rng: Seed) -> list[int]:
    return np.random.default_rng(rng).integers(2**32, size=4).tolist()


def stream(entropy: list[int], number: int) -> np.random.Generator:
    """The random numbers of one piece of work, which are the same wherever it runs."""
    return np.random.Generator(np.random.SFC64([*entropy, number]))


def compute_range(statistic: Statistic, entropy: list[int], total: int, wanted: range) -> Array:
    """The rows for some of the resamples, drawn from the batches that they belong to."""
    size, rows = statistic.batch_size, []
    per_call = size * statistic.batches_per_call
    for start in range(wanted.start - wanted.start % size, wanted.stop, per_call):
        batches = [
            statistic.draw(stream(entropy, first // size), min(size, total - first))
            for first in range(start, min(start + per_call, wanted.stop), size)
        ]
        draws = batches[0]
        if len(batches) > 1:
            draws = [np.concatenate(parts) for parts in zip(*batches, strict=True)]
        part = slice(max(wanted.start - start, 0), wanted.stop - start)
        rows.append(statistic.compute([each[part] for each in draws]))
    return np.concatenate(rows)


def replicate(statistic: Statistic, total: int, rng: Seed, n_jobs: int | None) -> Array:
    """A row for each of `total` resamples. They do not depend on the number of workers."""
    require_count("n_resamples", total, 2)
    stored = 2 * int(total) * len(statistic.estimate)
    require_memory(stored, f"Keeping {total:,} resamples", "About 10,000 are enough.")
    per_task = total // TASKS + 1
    if not statistic.one_by_one:  # whole batches, and several of them if they are quick
        least = 16 if statistic.batch_size > 16 else statistic.batches_per_call
        per_task = statistic.batch_size * max(least, per_task // statistic.batch_size)
    tasks = [range(start, min(start + per_task, total)) for start in range(0, total, per_task)]
    work = partial(compute_range, statistic, entropy_from(rng), total)
    return np.concatenate(spread(work, tasks, n_jobs, "Resampling"))
