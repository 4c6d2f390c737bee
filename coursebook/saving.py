"""Write files so that an interruption loses nothing, and private ones stay out of git."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write, which takes the file's place all at once if nothing goes wrong."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write(path: Path, contents: str | bytes) -> None:
    """Replace a file all at once."""
    with replacing(path) as draft:
        draft.write_bytes(
            contents.encode(errors="replace") if isinstance(contents, str) else contents
        )


def private_folder(folder: Path) -> Path:
    """Make a folder that git ignores. One that already holds the user's files is left alone."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not any(folder.iterdir()):
        write(folder / ".gitignore", "*\n")
    return folder


def set_aside(path: Path, word: str) -> Path:
    """Rename a file to NAME.word-1.EXT, or the next number that is free."""
    names = (path.with_name(f"{path.stem}.{word}-{n}{path.suffix}") for n in range(1, 10**6))
    return path.rename(next(name for name in names if not name.exists()))
