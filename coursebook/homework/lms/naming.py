"""What each system writes into the names of the files in its bulk download."""

import re
import unicodedata
from dataclasses import dataclass

import pandas as pd

PART = r"(?:(?! ?- )[^/])"  # a character of one of the parts that Brightspace joins with dashes
PATTERNS = {  # each begins at the start of a folder's or file's name. The least ambiguous is first
    "moodle": r"(?P<name>[^/]*?)_(?P<user>\d+)_assignsubmission_[a-z]+(?:[_/]+|$)",
    "blackboard": r"(?P<user>[^/]+?)_attempt_(?P<when>\d{4}(?:-\d\d){5})(?:_|\.txt$)",
    "brightspace": rf"(?P<user>\d+)-\d+ - (?:(?P<login>[^\s/]+) - )??(?P<name>{PART}+) ?- "
    rf"(?P<when>{PART}*\d{{4}} {PART}*)(?: - |/)",
    "canvas": r"(?P<name>[^_/]*)_(?P<late>(?i:late)_)?(?P<user>[1-9]\d*)_"
    r"(?:(?P<attachment>\d+)_(?=[^/]+$)|(?=(?:text|link)\.html$))",
}


@dataclass
class Upload:
    system: str
    file: str  # the student's own name for it. Blackboard's receipt has none
    user: str  # the system's number for the uploader, or Blackboard's "Title_username"
    name: str = ""
    login: str = ""
    when: str = ""
    late: str = ""
    attachment: str = ""

    @property
    def time(self) -> pd.Timestamp | None:
        if self.system == "blackboard":
            time = pd.to_datetime(self.when, format="%Y-%m-%d-%H-%M-%S", errors="coerce")
        else:  # "914 PM" has lost its colon
            text = re.sub(r"(\d{4}) (\d\d?)[_.]?(\d\d)", r"\1 \2:\3", " ".join(self.when.split()))
            time = pd.to_datetime(text, format="mixed", errors="coerce")
        return None if pd.isna(time) else time


def words(name: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", name.casefold())
    return re.findall(r"[^\W\d_]+|\d+", "".join(c for c in letters if not unicodedata.combining(c)))


def uploads(paths: list[str], expected: str) -> dict[str, Upload]:
    """Those that a system named. Students choose the rest of a name, so the commonest form wins."""
    found: dict[str, dict[str, Upload]] = {system: {} for system in PATTERNS}
    for system, pattern in PATTERNS.items():
        for path in paths:
            if match := re.search(f"(?<![^/]){pattern}", path[:1000]):
                found[system][path] = Upload(system, path[match.end() :], **match.groupdict(""))
    ranked = sorted(found, key=lambda system: (-len(found[system]), system != expected))
    return {path: each for system in reversed(ranked) for path, each in found[system].items()}
