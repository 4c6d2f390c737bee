"""Build the website, doing only what has changed since the last good build.

The heavy imports are inside the functions, since an unchanged build needs none of them.
"""

import contextlib
import gc
import io
import json
import re
import shutil
import sys
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from .. import CourseError, course, saving
from . import inputs

if TYPE_CHECKING:
    from .cache import Executor

RECORD = "_build/record.json"
SITE = "_build/html", inputs.NOTEBOOKS
MEMORY = "_build/sphinx"  # what Sphinx keeps between builds


@dataclass
class Record:
    """What the last good build was made from, what it made, and what it warned of."""

    software: str = ""
    sources: dict[str, str] = field(default_factory=dict)
    site: str = ""
    memory: str = ""
    shared: list[str] = field(default_factory=list)  # what Sphinx read, besides the pages
    pages: dict[str, list[str] | None] = field(default_factory=dict)  # warnings, if it has code

    @classmethod
    def read(cls, root: Path) -> "Record":
        try:
            return cls(**json.loads((root / RECORD).read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            return cls()

    def sources_now(self, root: Path) -> dict[str, str]:
        return inputs.digests(inputs.of_site(root, self.shared))

    def is_intact(self, root: Path) -> bool:
        return self.software == inputs.software() and self.site == key_of(root, *SITE)

    def only_pages_differ(self, root: Path, sources: dict[str, str]) -> bool:
        twins = {name[:-3] + ".py" for name in self.pages if name.startswith("lectures/")}
        own = (twins | self.pages.keys()) - set(self.shared)
        changed = inputs.differences(self.sources, sources)
        return all(name in own or name.startswith("lectures/.stamps/") for name in changed)


def key_of(root: Path, *folders: str) -> str:
    return inputs.key(inputs.digests(inputs.files(root, *folders)))


def prepare(root: Path, last: Record) -> dict[str, str]:
    """Bring the twins and the homework pages up to date, and return the resulting sources."""
    from . import cache, twins

    seen = last.sources
    while changed := inputs.differences(seen, sources := last.sources_now(root)):
        for name in twins.sync(root, {Path(name).stem for name in changed}):
            print(f"Brought {name}.py and {name}.md into step")
        if not all(re.match("lectures/|book/(?!homework)", name) for name in changed):
            from ..homework.handout import pages

            cache.forget_compiled(root)
            pages.refresh(root)
        seen = sources
    return sources


def execute(root: Path, jobs: int | None = None) -> "Executor":
    """Prepare the pages and execute those that need it, without writing the site."""
    from .cache import Executor

    prepare(root, Record())
    with Executor(root, jobs) as executor:
        for page in course.code_pages(root):
            executor.start(page)
        executor.finish()
    return executor


def run_sphinx(root: Path, staging: Path, executor: "Executor", edited: set[str]) -> None:
    """Sphinx starts while the kernels run, and waits for each page's outputs as it gets there."""
    from jupyter_book.sphinx import build_sphinx
    from sphinx.util.console import nocolor

    nocolor()
    settings = {"external_toc_path": str(root / "_toc.yml"), "latex_individualpages": False}
    with contextlib.redirect_stderr(io.StringIO()) as said:
        status = build_sphinx(
            root,
            staging / "html",
            doctreedir=staging / "doctrees",
            noconfig=True,
            path_config=root / "_config.yml",
            confoverrides=settings | {"coursebook_executor": executor, "coursebook_edited": edited},
            warningiserror=True,
            keep_going=True,
            quiet=True,
        )
    if isinstance(status, KeyboardInterrupt):
        raise status
    if isinstance(getattr(status, "orig_exc", None), CourseError):
        executor.finish()  # which names every page that failed, and not only the first
    if status:
        raise CourseError(f"The build failed. Mend this, and build again.\n\n{said.getvalue()}")
    sys.stderr.write(said.getvalue())


def update(root: Path, last: Record) -> Record:
    """Build in a staging folder, which takes the last site's place only if all goes well."""
    from . import claims
    from .cache import Executor

    sources, staging = prepare(root, last), root / "_build" / "staging"
    with_code = {page.relative_to(root).as_posix() for page in course.code_pages(root)}
    pages: dict[str, list[str] | None] = {
        name: last.pages.get(name) or [] if name in with_code else None
        for name in (page.relative_to(root).as_posix() for page in course.pages(root))
    }
    can_continue = pages == last.pages and last.only_pages_differ(root, sources)
    can_continue = can_continue and last.is_intact(root) and last.memory == key_of(root, MEMORY)
    edited = inputs.differences(last.sources if can_continue else {}, sources) & pages.keys()
    with Executor(root) as executor:
        for name in sorted(edited & with_code):
            executor.start(root / name)
        shutil.rmtree(staging, ignore_errors=True)
        if can_continue:
            shutil.copytree(root / MEMORY, staging)
            written_anew = shutil.ignore_patterns("_static", "_downloads")
            shutil.copytree(root / "_build" / "html", staging / "html", ignore=written_anew)
        print(f"Building {len(edited)} of {len(pages)} pages")
        run_sphinx(root, staging, executor, edited)
        for name in edited & with_code:
            pages[name] = [
                f"This no longer holds, in {claim}"
                for claim in claims.failures(root, root / name, executor.result(root / name))
            ]
    from . import downloads  # which needs Sphinx, so it waits until the kernels have started

    downloads.publish(root, staging / "doctrees")
    shared = json.loads((staging / "doctrees" / "shared.json").read_bytes())
    memory, site = root / MEMORY, root / "_build" / "html"
    shutil.rmtree(memory, ignore_errors=True)
    with contextlib.suppress(FileNotFoundError):
        site.rename(memory)  # out of the way at once, for the sake of open pages
    (staging / "html").rename(site)
    shutil.rmtree(memory, ignore_errors=True)
    staging.rename(memory)
    record = Record(executor.software, {}, key_of(root, *SITE), key_of(root, MEMORY), shared, pages)
    edited_meanwhile = inputs.differences(sources, last.sources_now(root))
    record.sources = record.sources_now(root) | dict.fromkeys(edited_meanwhile, "")
    saving.write(root / RECORD, json.dumps(asdict(record)))
    return record


def build(root: Path) -> Path:
    """Write the site to _build/html. A build that fails leaves the last good site in place."""
    record = Record.read(root)
    if record.sources != record.sources_now(root) or not record.is_intact(root):
        from filelock import FileLock

        gc.set_threshold(200_000)  # looking for garbage took a quarter of Sphinx's time
        with FileLock(root / "_build" / "lock"):  # `coursebook serve` may be building too
            record = update(root, Record.read(root))
    for warnings in record.pages.values():
        for warning in warnings or []:
            print(warning)
    return root / "_build" / "html"
