"""Put the data and the course in the wheel. An editable install reads them from the checkout."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CourseFiles(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":
            lists = runpy.run_path(str(Path(self.root, "coursebook", "__init__.py")))
            parts = lists["COURSE"] + lists["PROJECT"]
            places = {part: f"coursebook/_course/{part}" for part in parts} | {"data": "lib/_data"}
            build_data["force_include"].update(places)
