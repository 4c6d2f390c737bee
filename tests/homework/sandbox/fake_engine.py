"""A stand-in for docker and podman. It isolates nothing, but checks its arguments and runs the job.

A copy is put on PATH under an engine's name, and keeps its images and its log beside itself.
"""

import argparse
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

VALUED = "name pull log-driver network cap-drop user security-opt pids-limit memory memory-swap"


def run(arguments, engine, images):
    parser = argparse.ArgumentParser(allow_abbrev=False)  # so a mount, say, is refused
    for option in VALUED.split() + ["read-only-tmpfs"] * (engine == "podman"):
        parser.add_argument(f"--{option}", required=True)
    for flag in "rm", "interactive", "read-only":
        parser.add_argument(f"--{flag}", action="store_true", required=True)
    parser.add_argument("--tmpfs", action="append")
    parser.add_argument("image")
    parser.add_argument("command", nargs=argparse.REMAINDER)
    given = parser.parse_args(arguments)
    command, timeout = given.command, given.command.index("timeout")
    assert command[:2] == ["env", "-i"] and command[timeout + 3] == "python"
    variables = dict(each.split("=", 1) for each in command[2:timeout])
    course = images / given.image.split(":")[1] / variables["PYTHONPATH"].lstrip("/")
    variables |= {"PYTHONPATH": str(course), "SCRATCH": tempfile.mkdtemp(dir=images.parent)}
    os.execve(sys.executable, [sys.executable, *command[timeout + 4 :]], variables)


def main():
    program, (verb, *arguments) = Path(sys.argv[0]), sys.argv[1:]
    images = program.parent / "images"
    with (program.parent / "log").open("a") as log:
        print(json.dumps([program.name, verb, *arguments]), file=log)
    if program.with_suffix(".stopped").exists():
        sys.exit("Cannot connect to the daemon")
    match verb, *arguments:
        case ["--version"]:
            print(f"{program.name} version 0")
        case ["image", "inspect", tag]:
            sys.exit(not (images / tag.split(":")[1]).exists())
        case ["build", "--tag", tag, folder]:
            if program.with_suffix(".offline").exists():
                sys.exit("no such host")
            shutil.copytree(folder, images / tag.split(":")[1])
        case ["run", *_]:
            run(arguments, program.name, images)
        case ["info"] | ["rm", "--force", *_]:
            pass
        case _:
            sys.exit(f"unknown command {verb}")


if __name__ == "__main__":
    main()
