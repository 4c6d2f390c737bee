"""Bring a new release into an instructor's copy, and keep their edits."""

import re
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

from . import CourseError, copying, saving
from .build import twins
from .copying import Files

# The build makes these from the others, so an edit to them is never the instructor's.
GENERATED = "book/notebooks/", "book/homework/"


def earlier_release(root: Path, memory: str, since: Path | None) -> Files:
    if (root / memory).exists():
        with zipfile.ZipFile(root / memory) as archive:
            return {name: archive.read(name) for name in archive.namelist()}
    if since:
        return (
            copying.course_files(since) if memory == copying.MEMORY else copying.masters_in(since)
        )
    if memory == copying.MASTERS_MEMORY and not (root / "homework").exists():
        return {}
    raise CourseError(
        f"{root / memory} is missing, so your edits cannot be told from ours. In a clone, use "
        "git pull. In a copy from before 0.3.0, give --since a checkout of the release that it "
        "was made from."
    )


def merged(yours: bytes, old: bytes, new: bytes) -> tuple[bytes, bool]:
    """Both sets of changes, and whether they kept clear of each other."""
    with tempfile.TemporaryDirectory() as folder:
        versions = {"yours": yours, "before": old, "new release": new}
        for name, contents in versions.items():
            Path(folder, name).write_bytes(contents.replace(b"\r\n", b"\n"))
        command = ["git", "merge-file", "--stdout", *versions]
        done = subprocess.run(command, cwd=folder, capture_output=True)
    return done.stdout or new, done.returncode == 0


def with_your_names(release: bytes, yours: bytes, old: bytes) -> bytes:
    """A _config.yml under your title and name. Git would not merge them with a change beside."""
    for line in re.finditer(rb"^(title|author|copyright):.*(\n[ \t].*)*", yours, re.M):
        if line[0].rstrip() not in old.splitlines():
            for theirs in re.findall(rb"^%s:.*" % line[1], release, re.M):
                release = release.replace(theirs, line[0], 1)
    return release


def is_twin(name: str, files: Files) -> bool:
    """A lecture's .py and its stamp follow from its .md."""
    is_script = name.endswith(".py") and f"{name.removesuffix('.py')}.md" in files
    return name.startswith("lectures/") and (is_script or "/.stamps/" in name)


def is_edited(name: str, yours: bytes, old: bytes | None) -> bool:
    """A build rewrites an earlier lecture's header, which is no edit."""
    if old and name.startswith("lectures/") and name.endswith(".md"):
        versions = (twins.parse(each.decode("utf-8-sig"), Path(name)) for each in (yours, old))
        return len(set(map(twins.stamp, versions))) > 1
    return yours != old


def take(root: Path, name: str, old: bytes | None, new: bytes | None) -> str:
    """Bring one changed file up to date, and say how."""
    path = root / name
    yours = path.read_bytes() if path.exists() else None
    if yours == new or (yours is None and old is not None):  # what they deleted stays deleted
        return ""
    how = "Updated"
    if yours is not None and is_edited(name, yours, old) and not name.startswith(GENERATED):
        if new is None:
            return "Kept, though the release no longer has"
        if name == "_config.yml" and old:
            old, new = with_your_names(old, yours, old), with_your_names(new, yours, old)
        new, is_clean = merged(yours, old or b"", new)
        if not is_clean or name.startswith("data/"):  # half of each data set would be nobody's
            saving.write(path.with_name(f"{path.name}.conflict"), new)
            return "Conflict"
        saving.write(backup := root / "_build" / "before-upgrade" / name, yours)
        saving.set_aside(backup, "yours")
        how = "Merged with your edits"
    if new is None:
        path.unlink()
    else:
        saving.write(path, new)
    if name.startswith("lectures/") and path.suffix == ".md":
        path.with_suffix(".py").unlink(missing_ok=True)  # it is made again from the .md
    return how


def upgrade(root: Path, homework: Path | None, since: Path | None) -> list[str]:
    if not shutil.which("git"):
        raise CourseError("Merging needs git. Install it, and run this again.")
    releases = copying.releases(homework)
    earlier = {memory: earlier_release(root, memory, since) for memory in releases}
    twins.sync(root)  # so that each .md holds all of the instructor's edits
    done: dict[str, list[str]] = {}
    for memory, new in releases.items():
        old = earlier[memory]
        for name in sorted(old | new):
            if old.get(name) != new.get(name) and not is_twin(name, old | new):
                done.setdefault(take(root, name, old.get(name), new.get(name)), []).append(name)
        saving.write(root / memory, copying.zipped(new))
    twins.sync(root)
    done.pop("", None)
    lines = [f"Files that you had not edited, now up to date: {len(done.pop('Updated', []))}."]
    lines += [f"{how}: {name}" for how, names in sorted(done.items()) for name in names]
    if "Conflict" in done:
        lines.append(
            "In each conflict your file is unchanged. NAME.conflict, beside it, has both versions "
            "between <<<<<<< and >>>>>>>. Edit that, and put it in your file's place."
        )
    return lines
