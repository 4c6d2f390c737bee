"""Stand-ins for what students do on Colab: `google.colab`, and commands that install or fetch."""

import os
import re
import subprocess
import sys
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from .folders import Folders

# The packages and the handout's files are here already, and there is no network.
NEEDLESS = re.compile(
    r"^.*(\b(pip[\d.]*|conda|mamba|apt|apt-get|uv|brew)\b.* ((un)?install|update|upgrade|add)\b"
    r"|\b(wget|curl|gdown|unzip|nbconvert|git +(clone|pull))\b[\"']? ).*",
    re.MULTILINE,
)
WORD = re.compile(r"""(?<=")[^"\n]*(?=")|(?<=')[^'\n]*(?=')|(?:\\ |[^\s;&|<>="'])+""")


class Nothing(ModuleType):
    """A module, function or widget that accepts anything, does nothing and shows nothing."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return Nothing(name)

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return self

    __enter__ = _ipython_display_ = __call__

    def __exit__(self, *error: Any) -> None:
        pass


class Uploaded(dict):
    """What files.upload() returns: the data, and any other file that is asked for by name."""

    def __missing__(self, name: str) -> bytes:
        return Path(name).read_bytes()


class Colab:
    """An importer for `google.colab`, and a filter on the commands that a notebook starts."""

    def __init__(self, folders: Folders) -> None:
        self.folders = folders

    def upload(self, target_dir: str = "") -> Uploaded:
        name = os.path.join(target_dir, "data.csv")
        self.folders.supply(self.folders.locate(name), "data.csv")
        return Uploaded({name: Path(name).read_bytes()})

    def mount(self, mountpoint: str, *arguments: Any, **options: Any) -> None:
        self.folders.locate(f"{mountpoint}/MyDrive", "folder")

    def find_spec(self, name: str, *where: Any) -> ModuleSpec | None:
        if name == "google" or name.split(".")[:2] == ["google", "colab"]:
            return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> ModuleType | None:
        return None if spec.name in ("google", "google.colab") else Nothing(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        working: dict[str, dict[str, Any]] = {
            "google.colab.files": {"upload": self.upload},
            "google.colab.drive": {"mount": self.mount},
            "google.colab.userdata": {"get": lambda key: ""},
            "google.colab.data_table": {"DataTable": lambda data, *_, **options: data},
        }
        vars(module).update(working.get(module.__name__, {}))
        if module.__name__ == "google.colab":
            for name in working:
                __import__(name)

    def word(self, text: str) -> str:
        """A word of a command, pointed at the scratch space if it is one of the student's paths."""
        if not (text.startswith("/") and self.folders.is_foreign(text)):
            return text
        self.folders.locate(re.sub(r"[^/]*[*?].*", "", text.replace("\\ ", " ")))
        return self.folders.root + text[1:]

    def script(self, text: str) -> str:
        text = NEEDLESS.sub("echo This command is not needed for grading.", text)
        return WORD.sub(lambda found: self.word(found[0]), text)

    def install(self) -> None:
        start = subprocess.Popen.__init__

        def filtered(process: Any, args: Any, *rest: Any, **options: Any) -> None:
            if isinstance(args, str):
                args = self.script(args)
            elif isinstance(args, list | tuple):
                args = [self.word(each) if isinstance(each, str) else each for each in args]
                if NEEDLESS.match(" ".join(map(str, args))):
                    args, options["shell"] = [sys.executable, "-c", ""], False
            start(process, args, *rest, **options)

        subprocess.Popen.__init__ = filtered  # type: ignore[method-assign,assignment]
        os.system = lambda command: subprocess.call(command, shell=True)
        sys.meta_path.append(self)
