"""How a notebook for credit opens: the instructions, and the cell that sets it up."""

from ..sandbox.limits import CELL_SECONDS, CELLS_OF_TIME

HOW, FETCHES = "**How this works.**", "# This fetches your files. You do not need to change it."

WELCOME = f"""\
{HOW} Start by running the cell below, which gets your data ready. On Colab it will ask for the \
zip that this notebook came in, and may ask again after a break. The data are simulated, and yours \
are different from everyone else's, so your conclusions may be too.

Replace each `...` with code. Add as many cells as you like, but do not reuse an answer's name for \
anything else. Any right method and any seed earn the points. Keep at least three significant \
figures."""
HINTS = """\
The `check` cells are there to help, and carry no points. They name common mistakes, and tell you \
if a cell is getting slow, but they never say that an answer is right."""
HANDING_IN = f"""\
When you have finished, restart, run all the cells, save, and hand in this notebook (on Colab: \
File, Download, Download .ipynb). It will be run again from the top, on a fresh copy of your data. \
Each cell then has {CELL_SECONDS} seconds to run, and the whole notebook has \
{CELL_SECONDS * CELLS_OF_TIME / 60:g} minutes. That is plenty for most ways of working."""

WHO = """\
# Type your username or student number between the quotes, then run this cell.
student = ""

"""
SET_UP = """\
{fetches}
import contextlib, glob, os, runpy, zipfile
from IPython.core.error import UsageError

def _kits(kit={kit!r}):
    for name in filter(zipfile.is_zipfile, glob.glob("*.zip")):
        with contextlib.suppress(KeyError):
            zipfile.ZipFile(name).extract(kit + ".kit", ".homework/" + name)
    return glob.glob(glob.escape(kit) + "[. ]*kit") + glob.glob(f".homework/*/{{kit}}.kit")

if "COURSEBOOK_GRADING" not in os.environ:
    if not _kits():
        with contextlib.suppress(ImportError):
            from google.colab import files
            print({ask!r})
            files.upload()
    if _kits():
        runpy.run_path(_kits()[0])["start"](_kits(), {arguments})
    {otherwise}:
        raise UsageError({missing!r})"""


def instructions(exam: bool) -> str:
    return "\n\n".join([WELCOME, HANDING_IN] if exam else [WELCOME, HINTS, HANDING_IN])


def set_up(kit: str, archive: str, version: str, exam: bool, shared: bool) -> str:
    """The first code cell. A notebook that the class shares asks who the student is."""
    code = SET_UP.format(
        fetches=FETCHES,
        kit=kit,
        ask=f"Please choose {archive}.zip, or {kit}.kit from the unzipped folder.",
        arguments=f'"{version}", student' if shared else f'"{version}"',
        otherwise="else" if shared else 'elif not os.path.exists("data.csv")',
        missing=f"I need {archive}.zip or {kit}.kit beside this notebook. Then run this again.",
    )
    return (WHO if shared else "") + code + ("" if exam else "\nfrom hints import check")


def is_opening(text: str) -> bool:
    """Whether a cell is part of an opening, from this release or from format 1."""
    return text.startswith(HOW) or FETCHES in text or text == "from hints import check"
