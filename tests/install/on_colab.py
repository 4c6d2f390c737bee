"""Run the notebook named on the command line as Colab would, in IPython, beside a stand-in for
google.colab whose upload dialogue chooses course.zip."""

import json
import sys
from pathlib import Path
from types import SimpleNamespace

import matplotlib.pyplot as plt
from IPython.core.interactiveshell import InteractiveShell

plt.savefig = lambda *args, **options: None  # explorers' frames are made, but not painted
files = SimpleNamespace(upload=lambda: {"course.zip": Path("../course.zip").read_bytes()})
sys.modules["google.colab"] = SimpleNamespace(files=files)
shell = InteractiveShell.instance()
for cell in json.loads(Path(sys.argv[1]).read_bytes())["cells"]:
    if cell["cell_type"] == "code":
        shell.run_cell("".join(cell["source"])).raise_error()
        # As after any edit, so that every sentence's numbers are held against the book's.
        follower = shell.events.callbacks["post_run_cell"][-1]
        follower.as_in_book = False
assert follower.expected == len(follower.codes)
assert Path(sys.modules["lib"].__file__).is_relative_to(Path.cwd())
