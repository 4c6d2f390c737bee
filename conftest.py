"""Settings for the whole test run: doctests see `lib`, and nbval's kernels match the build's."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

import lib
from coursebook.kernels import kernel_environment

os.environ.pop("COURSE_DATA", None)
# No test reaches a real docker or podman unless COURSEBOOK_TEST_ENGINE names one.
os.environ["COURSEBOOK_SANDBOX"] = "bubblewrap"
os.environ.update(kernel_environment(Path(__file__).parent))

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def lib_in_doctests(doctest_namespace):
    doctest_namespace["lib"] = lib
