"""One small course with many of Jupyter Book's habits in it, built once in each way."""

import base64
import io

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image

TOC = """
format: jb-book
root: book/index.md
parts:
- caption: All dropped
  chapters:
- caption: Lectures
  numbered: true
  chapters:
  - file: lectures/07_tags.md
    title: Short
    sections:
    - file: book/more
  - glob: lectures/0[2-3]*
  - url: https://example.org
    title: Elsewhere
  - file: lectures/ours
"""
TAGS = """# Tags

(sec-cells)=
## Cells

```{code-cell} ipython3
:tags: [skip-execution]
never_defined
```

```{code-cell} ipython3
:tags: [remove-stderr]
import sys
print("noi" + "se", file=sys.stderr)
```

:::{code-cell}
:tags: [raises-exception]
1 / 0
:::

```{code-cell}
:tags: [remove_cell]
from myst_nb import glue
glue("answer", 6 * 7, display=False)
secret = open("beside.txt").read()
```

```{code-cell}
:tags: [remove-input, remove-output]
unseen = 1
```

```{code-cell}
:tags: [hide-cell]
:load: ../book/snippet.py
```

```{code-cell}
:tags: [remove-input]
print("out" + "put only")
```

```{code-cell}
:tags: [hide-output]
print("last")
```

Read {eval}`secret`, glued {glue:text}`answer`, in {{ book_title }}.

```md
Write {eval}`quoted`.
```

```{eval} 11 * 11
```

```{margin} Aside
In the margin, {eval}`unseen`.
```

```{toggle}
Folded away.
```

```{include} ../book/_part.md
```

```{figure} ../book/_static/logo.svg
:name: fig-logo
The logo.
```

$$ y = x $$ (eq-line)

:::{exercise} Count
:label: ex-count
How many?
:::

:::{solution} ex-count
:class: dropdown
Two.
:::
"""
LINKS = """# Ours

See {numref}`fig-logo`, {numref}`Figure {number} <fig-logo>`, {ref}`ex-count`, {eq}`eq-line`,
{numref}`sec-cells`, {doc}`07_tags`, [the first](01_first.md) and [](01_first).
"""


def stored_notebook():
    picture = io.BytesIO()
    Image.new("RGB", (2, 2)).save(picture, "png")
    text = new_markdown_cell("# Stored\n\n![A dot](attachment:dot.png)")
    text.attachments = {"dot.png": {"image/png": base64.b64encode(picture.getvalue()).decode()}}
    cell = new_code_cell("import not_installed", metadata={"tags": ["hide-input"]})
    cell.outputs = [new_output("stream", text="from last year")]
    return nbformat.writes(new_notebook(cells=[text, cell]))


@pytest.fixture
def habits(course):
    course.write("_toc.yml", TOC)
    course.write("lectures/07_tags.md", TAGS)
    course.write("lectures/ours.md", LINKS)
    course.write("lectures/02_second.md", "# Second\n")
    course.write("lectures/02_second.ipynb", stored_notebook())  # a stray
    course.write("lectures/03_stored.ipynb", stored_notebook())
    course.write("lectures/beside.txt", "one")
    course.write("book/more.rst", "More\n====\n\nIn reStructuredText.\n")
    course.write("book/snippet.py", "print('load' + 'ed')\n")
    course.write("book/_part.md", "Included words.\n")
    course.write("mine/stamp.py", "def setup(app):\n    app.add_js_file(None, body='stamped')\n")
    course.edit("_config.yml", "sphinx:\n", "sphinx:\n  local_extensions: {stamp: mine}\n")
    course.edit("_config.yml", "title: Beyond the Straight Line", "title: R & <b>D*")
    course.edit("_config.yml", "lectures/*.py", "lectures/*.py, lectures/*.ipynb")  # an older copy
    return course


def shown(course, name, part="article.bd-article"):
    page = BeautifulSoup(course.read(f"_build/html/{name}.html"), "html.parser")
    return " ".join("".join(tag.text for tag in page.select(part)).split())


def test_habits_work_and_numbers_follow_an_edit(habits):
    habits.ok("slides")
    tags = shown(habits, "lectures/07_tags")
    for words in (
        *("never_defined", "ZeroDivisionError", "loaded", "output only", "121", "Folded away"),
        *("Read one, glued 42, in R & <b>D*.", "{eval}`quoted`", "margin, 1.", "Included words"),
        *("7. Tags", "7.1. Cells", "Fig. 7.1 The logo", "(7.1)", "Exercise 7.1 (Count)"),
        "Solution to Exercise 7.1 (Count)",
    ):
        assert words in tags
    assert "noise" not in tags and "secret" not in tags and "unseen" not in tags
    assert shown(habits, "lectures/ours").endswith(
        "See Fig. 7.1, Figure 7.1, Exercise 7.1, (7.1), Section 7.1, Tags, the first and First."
    )
    assert shown(habits, "lectures/ours", ".bd-docs-nav").endswith(
        "Lectures 7. Short 7.2. More 2. Second 3. Stored Elsewhere 8. Ours"
    )
    assert shown(habits, "lectures/ours", ".prev-next-title") == "3. Stored"
    assert "from last year" in shown(habits, "lectures/03_stored")
    assert "from last year" not in shown(habits, "lectures/02_second")
    stored = habits.read("_build/html/lectures/03_stored.html")
    assert 'src="data:image/png' in stored and "stamped" in stored
    for name, last in {"07_tags": "11 * 11", "03_stored": "import not_installed"}.items():
        cells = nbformat.reads(habits.read(f"_build/html/_sources/lectures/{name}.ipynb"), 4).cells
        assert [cell.source for cell in cells if cell.cell_type == "code"][-1] == last

    earlier = "```{figure} ../book/_static/logo.svg\nEarlier.\n```\n\n## New\n\n(sec-cells)="
    habits.edit("lectures/07_tags.md", "(sec-cells)=", earlier)
    habits.write("lectures/beside.txt", "two")
    habits.ok("build")
    assert "Read two" in shown(habits, "lectures/07_tags")
    assert "Fig. 7.2, Figure 7.2, Exercise 7.1, (7.1), Section 7.2" in shown(
        habits, "lectures/ours"
    )
    assert "7.3. More" in shown(habits, "book/index", ".bd-docs-nav")


def test_plain_jupyter_book_takes_the_same_habits(habits):
    habits.edit("_toc.yml", "- caption: All dropped\n  chapters:\n", "")  # it refuses this itself
    done = habits.python("-c", "from jupyter_book.cli.main import main; main()", "build", "-W", ".")
    assert done.returncode == 0, done.stdout
    assert "Read one, glued 42" in shown(habits, "lectures/07_tags")
    assert "3. Stored" in shown(habits, "lectures/03_stored")
