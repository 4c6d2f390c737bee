"""Time the build beside a serial `jupyter-book build .`: `python -m benchmarks.build`."""

import shutil
import tempfile
import time
from pathlib import Path

from coursebook import copying, course
from coursebook.build.cache import Executor

from .timing import header, machine, row, time_command

JUPYTER_BOOK = "from jupyter_book.cli.main import main; main()"


def main() -> None:
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        copying.copy_course(root := Path(folder), None)
        (root / "plain.py").write_text(JUPYTER_BOOK, encoding="utf-8")
        serial = time_command(root, "plain", "build", ".")
        shutil.rmtree(root / "_build")
        header("Build", "Seconds", "Share of serial")
        row(["`jupyter-book build .`, cold", f"{serial:.0f}", "1.00"])
        for name in "cold", "unchanged", "one lecture edited":
            if name == "one lecture edited":
                with course.lectures(root)[4].open("a", encoding="utf-8") as lecture:
                    lecture.write("\n```{code-cell}\n1 + 1\n```\n")
            taken = time_command(root, "coursebook", "build")
            row([f"`coursebook build`, {name}", f"{taken:.0f}", f"{taken / serial:.2f}"])
        header("Lecture, with its kernel's start", "Seconds")
        executor = Executor(root)
        for page in course.lectures(root):
            start = time.perf_counter()
            executor.execute(page)
            row([page.stem, f"{time.perf_counter() - start:.1f}"])


if __name__ == "__main__":
    main()
