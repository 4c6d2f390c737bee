"""The lib that came with this package, under another name.

`lib` itself means the course's copy, which its instructor may have edited or kept from an earlier
release. So whatever coursebook needs for its own work, it imports from here.
"""

from pathlib import Path

__path__ = [str(Path(__file__).parents[1] / "lib")]
