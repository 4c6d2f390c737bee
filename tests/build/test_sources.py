"""What the settings and the contents mean, without building anything."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from coursebook import CourseError, contents, course
from coursebook.build import chapters, execution, prose, sources

CELL = "```{code-cell}\n1\n```\n"


@pytest.mark.parametrize(
    ("execute", "run"),
    [
        ("execute_notebooks: auto", ["a.md", "blank.ipynb"]),
        ("execute_notebooks: force", ["a.md", "blank.ipynb", "full.ipynb"]),
        ("execute_notebooks: cache", ["a.md", "blank.ipynb", "full.ipynb"]),
        ("execute_notebooks: off", ["a.md"]),
        ("exclude_patterns: ['a.*']", ["blank.ipynb"]),
    ],
)
def test_which_pages_run(empty, execute, run):
    empty.write("_config.yml", f"execute:\n  {execute}\n")
    empty.write("a.md", CELL)
    empty.write("own.md", f"---\nmystnb: {{execution_mode: 'off'}}\n---\n{CELL}")
    for name, outputs in {"blank": [], "full": [new_output("stream", text="1")]}.items():
        notebook = new_notebook(cells=[new_code_cell("1", outputs=outputs)])
        empty.write(f"{name}.ipynb", nbformat.writes(notebook))
    pages = "a.md", "own.md", "blank.ipynb", "full.ipynb"
    assert [name for name in pages if prose.runnable(sources.read(empty / name))] == run


@pytest.mark.parametrize(
    ("config", "text", "cause"),
    [
        ("execute: {exclude_patterns: [a.md]}", CELL + "{eval}`1`", "keep it from being executed"),
        ("execute: {execute_notebooks: yes please}", CELL, "must be auto"),
        ("html: {use_issues_button: true}", CELL, "needs the `url`"),
        (
            "title: T",
            "---\nkernelspec: {name: ir, display_name: R, language: R}\n---\n" + CELL,
            "only Python",
        ),
        ("title: T", "```{code-cell}\n:load: gone.py\n```\n", "gone.py"),
    ],
)
def test_what_cannot_work_names_its_cause(empty, config, text, cause):
    empty.write("_config.yml", config)
    empty.write("a.md", text)
    with pytest.raises(CourseError, match=cause):
        sources.read(empty / "a.md")


def test_errors_and_warnings_may_be_allowed_and_time_may_be_limited(empty):
    empty.write("_config.yml", "execute: {allow_errors: true, stderr_output: show}")
    empty.write("a.md", "```{code-cell}\nimport warnings\nwarnings.warn('hm')\n1 / 0\n```\n")

    def run():
        cells = prose.runnable(sources.read(empty / "a.md"))
        return execution.execute(empty.folder, empty / "a.md", cells).cells

    assert [output.output_type for output in run()[0].outputs] == ["stream", "error"]
    slow = "```{code-cell}\nimport time\ntime.sleep(9)\n```\n"
    empty.write("a.md", "---\nmystnb: {execution_timeout: 1}\n---\n" + slow)
    with pytest.raises(CourseError, match="set `timeout`"):
        run()


def test_a_page_s_inputs_are_the_files_beside_it_and_those_it_names(empty):
    wanted = ["book/_helper.py", "book/beside.csv", "book/waves/1.csv", "pilot/p.csv"]
    for name in *wanted, "book/a.md", "book/other.md", "book/unnamed/x.csv", "pilot/q.csv":
        empty.write(name, "")
    code = "import _helper\nread(f'waves/{n}.csv', '../pilot/p.csv', '.', '/', '')"
    assert sources.inputs(empty / "book/a.md", code) == [empty / name for name in wanted]


def test_a_chapter_keeps_its_number_wherever_it_stands(empty):
    for name in "lectures/07_a", "lectures/02_b", "lectures/09_dropped", "lectures/new", "i", "x":
        empty.write(f"{name}.md", "")
    empty.write(
        "_toc.yml",
        "format: jb-book\nroot: i\nparts:\n"
        "- {numbered: true, chapters: [file: lectures/new, file: lectures/07_a.py]}\n"
        "- {chapters: [file: x, file: lectures/02_b]}\n",
    )
    places = chapters.places(empty.folder, contents.read(empty.folder))
    assert [place.chapter for place in places] == [None, 10, 7, None, 2]


def test_a_glob_that_matches_nothing_is_named(empty):
    empty.write("_config.yml", "title: T")
    empty.write("_toc.yml", "format: jb-article\nroot: i\nsections: [glob: extras/*]")
    with pytest.raises(CourseError, match="extras/"):
        course.pages(empty.folder)


def test_an_empty_cell_is_marked_as_off_the_page(empty):
    empty.write("a.ipynb", nbformat.writes(new_notebook(cells=[new_code_cell(" ")])))
    assert prose.has_tag(sources.read(empty / "a.ipynb").cells[0], "remove-cell")
