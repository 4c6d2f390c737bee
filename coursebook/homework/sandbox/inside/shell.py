"""An IPython shell that behaves as a notebook's kernel does, and keeps what each cell shows."""

import base64
import builtins
import getpass
import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.error import StdinNotImplementedError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

MOST_TEXT, MOST_KEPT = 20_000, 20_000_000  # characters of one printout, and of a whole notebook


class Page:
    """The outputs of the present cell, in nbformat's shape. What does not fit is dropped."""

    def __init__(self) -> None:
        self.outputs: list[dict[str, Any]] = []
        self.room, self.produced = MOST_KEPT, 0
        self.spool = tempfile.TemporaryFile("a+b", 0)  # noqa: SIM115 (for other programs' output)

    def add(self, kind: str, **content: Any) -> None:
        size = 100 + len(json.dumps(content))
        self.produced += size
        if size < self.room or kind == "error":
            self.room -= size
            self.outputs.append({"output_type": kind, **content})

    def write(self, name: str, text: str) -> None:
        if not text:
            return
        if not self.outputs or self.outputs[-1].get("name") != name:
            self.add("stream", name=name, text="")
        self.produced += len(text)
        if self.room > 200 and len((last := self.outputs[-1])["text"]) < MOST_TEXT:
            last["text"] += text[:MOST_TEXT]
            self.room -= len(json.dumps(text[:MOST_TEXT]))

    def show(self, kind: str, data: dict[str, Any], **more: Any) -> None:
        self.gather()
        encoded = {
            form: base64.b64encode(value).decode() if isinstance(value, bytes) else value
            for form, value in data.items()
            if isinstance(value, str | bytes)
        }
        self.add(kind, data=encoded, metadata={}, **more)

    def gather(self) -> None:
        self.spool.seek(0)
        if text := self.spool.read(MOST_TEXT):
            self.spool.truncate(0)
            self.write("stdout", text.decode(errors="replace"))

    def turn(self) -> list[dict[str, Any]]:
        self.gather()
        outputs, self.outputs, self.produced = self.outputs, [], 0
        return outputs


PAGE = Page()


class Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, name: str, number: int) -> None:
        self.name, self.number, self.owner = name, number, os.getpid()
        os.dup2(PAGE.spool.fileno(), number)

    def fileno(self) -> int:
        return self.number

    def write(self, text: str) -> int:
        if os.getpid() == self.owner:
            PAGE.write(self.name, text)
        else:  # in a forked worker
            os.write(self.number, text.encode(errors="replace"))
        return len(text)


class Results(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        PAGE.show("execute_result", format_dict, execution_count=None)


class Displays(DisplayPublisher):
    def publish(self, data: Any, *arguments: Any, **options: Any) -> None:
        PAGE.show("display_data", data)

    def clear_output(self, wait: bool = False) -> None:
        PAGE.outputs.clear()


def refuse_input(*prompt: Any, **options: Any) -> str:
    raise StdinNotImplementedError("Nobody is there to type an answer while a notebook is graded.")


def run_script(line: str, cell: str) -> None:
    subprocess.call(cell, shell=True, executable=shutil.which("bash"))


class Shell(InteractiveShell):
    kernel = None  # pandas and others look for this name to tell a notebook from a terminal

    def ask_exit(self) -> None:
        """exit() does nothing, so the later cells still count."""

    def enable_gui(self, gui: Any = None) -> None:
        """There are no windows."""

    def _showtraceback(self, etype: Any, evalue: Any, stb: Any) -> None:
        if etype is not KeyboardInterrupt:  # the runner says why it stopped a cell
            lines = ["\n".join(stb)[-MOST_TEXT:]]
            PAGE.add("error", ename=etype.__name__, evalue=str(evalue)[:200], traceback=lines)

    def system(self, cmd: str) -> None:
        self.user_ns["_exit_code"] = subprocess.call(self.var_expand(cmd, depth=1), shell=True)
        PAGE.gather()


def start() -> Shell:
    """Take over this process's input and output."""
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    sys.stdout, sys.stderr = Stream("stdout", 1), Stream("stderr", 2)
    builtins.input = getpass.getpass = refuse_input
    config = Config(HistoryManager={"enabled": False})
    config.InteractiveShell.update(colors="nocolor", display_page=True)
    shell = Shell.instance(config=config, displayhook_class=Results, display_pub_class=Displays)
    for name in "pip", "conda", "mamba", "micromamba", "uv":
        shell.register_magic_function(lambda line: None, "line", name)
    for name in "bash", "sh", "shell":  # through subprocess, where colab.py sees each command
        shell.register_magic_function(run_script, "cell", name)
    return shell
