"""Time the build beside a serial `jupyter-book build .`: `python -m benchmarks.build`."""

import shutil
import tempfile
import time
from pathlib import Path

from coursebook import copying, course
from coursebook.build import execution, prose, twins

from .timing import header, machine, row, time_command

JUPYTER_BOOK = "from jupyter_book.cli.main import main; main()"
EDITS = {
    "cold": "",
    "unchanged": "",
    "one lecture's prose edited": "\nOne more sentence.\n",
    "one lecture's code edited": "\n```{code-cell}\n1 + 1\n```\n",
}


def time_execution(root: Path, page: Path) -> float:
    cells, start = prose.runnable(twins.read(page)), time.perf_counter()
    execution.execute(root, page, cells)
    return time.perf_counter() - start


def main() -> None:
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        copying.copy_course(root := Path(folder), None)
        (root / "plain.py").write_text(JUPYTER_BOOK, encoding="utf-8")
        times = {"`jupyter-book build .`, cold": time_command(root, "plain", "build", ".")}
        shutil.rmtree(root / "_build")
        lecture = course.lectures(root)[4]
        for name, addition in EDITS.items():
            with lecture.open("a", encoding="utf-8") as file:
                file.write(addition)
            times[f"`coursebook build`, {name}"] = time_command(root, "coursebook", "build")
        alone = {page.stem: time_execution(root, page) for page in course.lectures(root)}
    times[f"Only executing that lecture, {lecture.stem}"] = alone[lecture.stem]
    serial, cold, *_ = times.values()
    header("Build", "Seconds", "Share of cold", "Share of serial")
    for name, taken in times.items():
        row([name, f"{taken:.1f}", f"{taken / cold:.3f}", f"{taken / serial:.3f}"])
    header("Lecture, with its kernel's start", "Seconds")
    for name, taken in alone.items():
        row([name, f"{taken:.1f}"])


if __name__ == "__main__":
    main()
