"""The folders that a student had, on Colab or on their own computer.

They are made in the scratch space when code asks for them, and each holds the files that were
handed out. So /content/drive/MyDrive/week 3/data.csv is there, however its path was put together.
"""

import builtins
import functools
import io
import os
import re
import sys
from collections.abc import Callable
from typing import Any

ON_COLAB = re.compile(r"/(content|gdrive)(/|$)")
AT_HOME = re.compile(r"/(Users|home|Volumes|mnt|media|kaggle)/[^/]+|[A-Za-z]:/[^/]*(/[^/]+)?")
FILE_NAME = re.compile(r"^[.<]|\.([a-z]\w{0,3}|ipynb|parquet|pickle|joblib|feather)$", re.I)
COPY_NUMBER = re.compile(r" ?\(\d+\)(?=\.\w+$)")  # as in "data (1).csv"
OPEN, STAT, MKDIR = open, os.stat, os.mkdir

# What each function takes its path to be. "either" is settled by the look of the name.
ROLES = {
    "file": "open remove unlink rename replace chmod utime listxattr",
    "folder": "chdir listdir scandir rmdir",
    "either": "stat lstat access",
    "new": "mkdir",
}


def exists(path: str | os.PathLike) -> bool:
    try:
        return bool(STAT(path))
    except (OSError, ValueError):
        return False


class Folders:
    def __init__(self, root: str, files: dict[str, str]) -> None:
        self.root, self.files = os.path.join(root, ""), files
        self.start = os.path.join(root, "content")  # as on Colab

    def is_foreign(self, path: str) -> bool:
        """Whether a path belongs to another computer."""
        path = path.replace("\\", "/")
        home = AT_HOME.match(path)
        return bool(ON_COLAB.match(path) or (home and not exists(home[0])))

    def furnish(self, folder: str) -> None:
        if not exists(folder):
            self.furnish(os.path.dirname(folder))
            MKDIR(folder)
            for name in self.files:
                self.supply(os.path.join(folder, name), name)

    def supply(self, path: str, name: str) -> None:
        with OPEN(path, "wb") as file:
            file.write(self.files[name].encode())

    def supply_zip(self, path: str) -> None:
        import zipfile

        with OPEN(path, "wb") as file, zipfile.ZipFile(file, "w") as archive:
            for name, text in self.files.items():
                archive.writestr(name, text)

    def locate(self, given: Any, role: str = "either") -> Any:
        """Where a path is here. Any that has nothing to do with the student is left as it is."""
        if not isinstance(given, str | os.PathLike) or not isinstance(
            text := os.fspath(given), str
        ):
            return given
        foreign, text = self.is_foreign(text), text.replace("\\", "/")
        path = text if foreign else os.path.abspath(text)
        name = COPY_NUMBER.sub("", os.path.basename(path))
        if not path.startswith(self.root):
            if not foreign and (name != "data.csv" or "site-packages" in path):
                return given
            within = os.path.normpath("/" + path.replace(":", "")).lstrip("/\\")
            path = os.path.join(self.root, within)
        elif exists(given):
            return given
        if exists(path):
            return path
        # A bare name in the first folder is more likely something that the code is about to make.
        is_folder = not FILE_NAME.search(name) and (foreign or os.path.dirname(path) != self.start)
        if role == "folder" or (role == "either" and is_folder):
            self.furnish(path)
        elif role != "either" or name in self.files:
            self.furnish(os.path.dirname(path))
            if name in self.files:
                self.supply(path, name)
            elif name.endswith(".zip"):
                self.supply_zip(path)
        return path

    def redirected(self, function: Callable, role: str) -> Callable:
        paths = 2 if function.__name__ in ("rename", "replace") else 1

        @functools.wraps(function)
        def call(*arguments: Any, **options: Any) -> Any:
            if options.get("dir_fd") is not None:
                return function(*arguments, **options)
            places = [self.locate(path, role) for path in arguments[:paths]]
            for key in options.keys() & {"file", "path"}:
                options[key] = self.locate(options[key], role)
            if role == "new" and places and str(places[0]).startswith(self.root):
                return self.furnish(str(places[0]))  # it may have been made by being asked about
            return function(*places, *arguments[paths:], **options)

        return call

    def importer(self, entry: str) -> Any:
        """Lets a folder of the student's be added to sys.path."""
        if not self.is_foreign(entry):
            raise ImportError
        return sys.path_hooks[-1](self.locate(entry, "folder"))

    def install(self) -> None:
        """Call this before importing a library, since some keep their own reference to `open`."""
        for role, names in ROLES.items():
            for name in set(names.split()) & set(dir(os)):
                setattr(os, name, self.redirected(getattr(os, name), role))
        builtins.open = io.open = self.redirected(OPEN, "file")
        sys.path_hooks.insert(0, self.importer)
        os.environ["HOME"] = os.environ["USERPROFILE"] = os.path.join(self.root, "home")

    def enter(self, files: dict[str, str]) -> None:
        self.files = files
        os.chdir("/content")
        sys.path[:0] = ["", self.start]
