"""Put a student's data, hints and lib where their notebook expects them.

This is the __main__.py of a kit, which a notebook's first cell runs. It runs on the student's
computer, so it needs only the standard library and IPython, and kits.py adds `identifier` to it.
"""

import base64
import hashlib
import io
import itertools
import json
import sys
import types
import zipfile
import zlib
from pathlib import Path
from typing import Any

from IPython.core.error import UsageError  # stops a notebook with one line, and no traceback
from IPython.core.getipython import get_ipython

from ..sandbox.inside.checking import identifier

HIDDEN, FILES = ".homework", ("data.csv", "hints.py")
ON_COLAB = "(On Colab, drag a new zip into the Files pane on the left.)"


def spelling(typed: object) -> str:
    return " ".join(identifier(typed).split())


def slow_key(typed: object, salt: str, rounds: int) -> bytes:
    return hashlib.pbkdf2_hmac("sha256", spelling(typed).encode(), salt.encode(), rounds)


def place_of(key: bytes) -> str:
    """The name, inside a kit, of what this key opens."""
    return "sealed/" + base64.b32encode(hashlib.sha256(b"place" + key).digest()[:15]).decode()


def masked(key: bytes, contents: bytes) -> bytes:
    """Seal, or unseal: XOR with the key's SHAKE-256 stream. No key seals two different things."""
    stream = hashlib.shake_256(b"stream" + key).digest(len(contents))
    return (int.from_bytes(contents) ^ int.from_bytes(stream)).to_bytes(len(contents))


def parcel_in(kit: zipfile.ZipFile, student: object) -> Any:
    """An identifier opens the student's own key, and that opens their parcel. None if unknown."""
    key = slow_key(student, **json.loads(kit.read("lock.json")))
    if place_of(key) not in kit.namelist():
        return None
    own = masked(key, kit.read(place_of(key)))
    return json.loads(zlib.decompress(masked(own, kit.read(place_of(own)))))


def unpack_lib(packed: bytes, folder: Path) -> None:
    target = folder / HIDDEN / hashlib.sha256(packed).hexdigest()[:12]
    zipfile.ZipFile(io.BytesIO(packed)).extractall(target)
    sys.path.insert(0, str(target))


def contents(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def lay_out(folder: Path, files: dict[str, bytes]) -> None:
    """Leave just these files. One that we did not put there is renamed, and not lost."""
    (folder / HIDDEN).mkdir(exist_ok=True)
    for name in FILES:
        path, copy = folder / name, folder / HIDDEN / name
        if contents(path) not in (None, contents(copy), files.get(name)):
            spares = (path.with_stem(f"{path.stem}-old-{n}") for n in itertools.count(1))
            path.rename(next(spare for spare in spares if not spare.exists()))
        for each in path, copy:
            each.unlink(missing_ok=True)
            if name in files:
                each.write_bytes(files[name])


def switch_to(files: dict[str, bytes], variables: dict[str, Any]) -> None:
    """Use these files from now on, and forget whatever was worked out from any others."""
    folder, shell = Path.cwd(), get_ipython()
    earlier, names = variables.get("_homework", ({}, set()))
    if earlier and earlier != files:
        for name in [name for name in variables if name not in names and name[0] != "_"]:
            del variables[name]
        print("Your data have changed, so please run the cells below again.")
    variables["_homework"] = files, set(variables) if earlier != files else names
    lay_out(folder, files)
    sys.modules.pop("hints", None)
    if "hints.py" in files:  # not left to `import`, which may find a cached copy of other hints
        sys.modules["hints"] = types.ModuleType("hints")
        exec(files["hints.py"], vars(sys.modules["hints"]))

    def reclaim_folder(*_: Any) -> None:
        """Another assignment's notebook, open in the same folder, may have laid out its files."""
        found = contents(folder / HIDDEN / "data.csv"), contents(folder / "hints.py")
        if files and found != tuple(map(files.get, FILES)):
            lay_out(folder, files)

    if shell:
        hooks = shell.events.callbacks["pre_run_cell"]
        hooks[:] = [hook for hook in hooks if getattr(hook, "__name__", "") != "reclaim_folder"]
        shell.events.register("pre_run_cell", reclaim_folder)


def start(paths: list[str], version: str, student: object = "") -> None:
    """Set up the calling notebook from whichever of these kits has this student's files for it."""
    variables = sys._getframe(1).f_globals
    data_version, _, wording = version.partition("/")
    problem = "Please type your username or student number between the quotes, and run this again."
    if spelling(student):
        problem = (
            f"I could not find {student!r} in the class list. Please check the spelling, or try "
            "your student number, username or full name. If you joined the class late, ask your "
            f"instructor for the newest zip. {ON_COLAB}"
        )
    for path in paths:
        with zipfile.ZipFile(path) as kit:
            if not (parcel := parcel_in(kit, student)):
                continue
            if parcel["version"] != data_version or wording in parcel["other_wordings"]:
                problem = (
                    "Your files go with another version of this notebook. Please download the "
                    f"newest zip, and open {parcel['notebook']} from it. {ON_COLAB}"
                )
                continue
            unpack_lib(kit.read("lib.zip"), Path.cwd())
        switch_to({name: text.encode() for name, text in parcel["files"].items()}, variables)
        print(f"{parcel['greeting']} Your data are ready.")
        return
    switch_to({}, variables)
    raise UsageError(problem)
