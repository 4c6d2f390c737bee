"""The lib that students' code will import, and its data. Import this after `course.enter`."""

import importlib.util
from pathlib import Path

LIB = Path(str(importlib.util.find_spec("lib").origin)).parent  # type: ignore[union-attr]
DATA = LIB / "_data" if (LIB / "_data").is_dir() else LIB.parent / "data"


def files() -> dict[str, bytes]:
    """lib with its data inside it, as it is when installed."""
    paths = {f"lib/{path.relative_to(LIB).as_posix()}": path for path in LIB.rglob("*.py")}
    for pattern in "*.csv", "sources.toml", "README.md":
        paths |= {f"lib/_data/{path.name}": path for path in DATA.glob(pattern)}
    return {name: paths[name].read_bytes() for name in sorted(paths)}
