"""Download the original data files that the course may not pass on."""

import hashlib
from pathlib import Path

import pooch
import requests

from . import CourseError

ADDRESS = (
    "https://raw.githubusercontent.com/uopsych/psy612/"
    "8d8a2c33d9290c92f02bd5dff9a6dcf0e117d11f/data/"
)


def download(folder: Path, address: str = ADDRESS) -> list[Path]:
    """Fetch each file into `folder` under its course name, and check its hash."""
    from .own_lib.data.datasets import catalogue

    pooch.get_logger().setLevel("WARNING")
    paths = []
    for name, entry in catalogue().items():
        if "remote" not in (original := entry.get("original", {})):
            continue
        path, url = folder / f"{name}.csv", f"{address.rstrip('/')}/{original['remote']}"
        if path.exists() and hashlib.sha256(path.read_bytes()).hexdigest() != original["sha256"]:
            raise CourseError(f"{path} is a different file and was left alone. Use another folder.")
        try:
            pooch.retrieve(url, f"sha256:{original['sha256']}", path.name, folder)
        except requests.RequestException as error:
            raise CourseError(f"Could not download {url}: {error}") from None
        except ValueError:
            raise CourseError(
                f"{url} does not have the expected hash, so it was not kept."
            ) from None
        paths.append(path)
    return paths
