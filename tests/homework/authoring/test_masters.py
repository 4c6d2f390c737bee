import pytest

from coursebook import CourseError

MASTER = "homework/01_small/master.py"


@pytest.mark.parametrize(
    "marker",
    [
        '# %% tags=["soluton"]',
        '# %% tag=["solution"]',
        '# %% tags=["Solution"]',
        "# %% tags=[solution]",
        '# %% tags=["solution", "given"]',
        '# %% tags=["given"]',
        '# %% [markdown] tags=["solution"]',
        '# % tags=["solution"]',
        "# %%",
        "### BEGIN SOLUTION",
        "",
    ],
)
@pytest.mark.parametrize("tag", ["solution", "scoring"])
def test_a_misspelt_marker_stops_the_release(term, marker, tag):
    text = term.course.read(MASTER)
    start, _, end = text.rpartition(f'# %% tags=["{tag}"]')
    if tag == "scoring":
        marker = marker.replace('["solution"]', '["scoring"]')
    term.course.write(MASTER, start + marker + end)
    with pytest.raises(CourseError, match="master.py"):
        term.assign("a")
    assert not (term.root / "zips").exists()


def test_a_master_whose_solution_is_not_accepted_is_refused(term):
    term.course.edit(MASTER, "Number(the_mean)", "Number(2 * the_mean)")
    with pytest.raises(CourseError, match="solution's own the_mean"):
        term.assign("a")
