import json

import pytest

from coursebook.homework.lms import rosters


@pytest.fixture(scope="session")
def roster_of(tmp_path_factory):
    def read(contents, name="roster.csv"):
        path = tmp_path_factory.mktemp("roster") / name
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return rosters.read(path)

    return read


@pytest.fixture(scope="session")
def notebook():
    def make(typed="", code="x = 1", **about):
        sources = [f'student = "{typed}"', code]
        cells = [{"cell_type": "code", "source": source} for source in sources]
        return json.dumps({"cells": cells, "metadata": {"homework": about}}).encode()

    return make
