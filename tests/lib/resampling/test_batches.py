"""Workers, memory and the progress bar."""

import functools
import io
import sys
import tracemalloc

import joblib
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import stats

import lib
from lib.resampling import batches
from lib.resampling.draws import uniform_below


def replicates(n_jobs):
    times, sleep = lib.load("response_times").response.to_numpy(), lib.load("sleepstudy")
    results = [
        lib.bootstrap(times, "mean", rng=1, n_jobs=n_jobs),
        lib.bootstrap(times, lambda x: x.max() - x.min(), n_resamples=999, rng=1, n_jobs=n_jobs),
        lib.bootstrap_ols("Reaction ~ Days", sleep, clusters="Subject", rng=1, n_jobs=n_jobs),
    ]
    return np.concatenate([np.ravel(result.replicates) for result in results])


@pytest.mark.parametrize("n_jobs", [2, 3])
def test_one_seed_gives_the_same_replicates_on_any_number_of_workers(n_jobs):
    assert_array_equal(replicates(n_jobs), replicates(None))


def test_the_same_call_runs_on_a_dask_cluster():
    distributed = pytest.importorskip("distributed")
    expected = replicates(None)
    options = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "worker_dashboard_address": "127.0.0.1:0",
    }
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        distributed.Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        assert_array_equal(replicates(-1), expected)
        assert all(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def test_a_generator_moves_on_between_calls():
    rng = np.random.default_rng(1)
    first, second, seeded = (lib.bootstrap(range(9), "mean", rng=each) for each in (rng, rng, 1))
    assert_array_equal(first.replicates, seeded.replicates)
    assert (first.replicates != second.replicates).any()


@pytest.mark.parametrize("statistic", ["mean", "median", np.max])
def test_bca_on_20000_values_takes_little_memory(statistic):
    values = np.random.default_rng(1).exponential(size=20_000)
    tracemalloc.start()
    lib.bootstrap(values, statistic, n_resamples=500, rng=1).interval("bca")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * 2**20


@pytest.mark.parametrize("terminal", [True, False])
def test_only_a_person_sees_a_progress_bar(monkeypatch, terminal):
    class Screen(io.StringIO):
        def isatty(self):
            return terminal

    monkeypatch.setattr(sys, "stderr", screen := Screen())
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    monkeypatch.setattr(batches, "tqdm", functools.partial(batches.tqdm, disable=False))
    lib.bootstrap(range(9), "mean")
    assert "Resampling" not in screen.getvalue()
    monkeypatch.setattr(batches, "PATIENCE", 0)
    lib.bootstrap(range(9), "mean")
    assert ("Resampling" in screen.getvalue()) == terminal


def test_a_notebooks_progress_bar_leaves_no_red_box(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "ipykernel", None)
    monkeypatch.setattr(batches, "tqdm", functools.partial(batches.tqdm, disable=False))
    monkeypatch.setattr(batches, "PATIENCE", 0)
    lib.bootstrap(range(9), "mean")
    shown = capsys.readouterr()
    assert "Resampling" in shown.out and shown.err == ""


@pytest.mark.parametrize("n", [1, 2, 23, 1664, 2048, 2049, 40_000])
def test_every_unit_is_equally_likely_to_be_drawn(n):
    draws = uniform_below(n, np.random.Generator(np.random.SFC64(0)), (2001, 1999))
    counts = np.bincount(draws.ravel())
    assert len(counts) == n and (n == 1 or stats.chisquare(counts).pvalue > 0.001)
