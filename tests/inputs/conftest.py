import shutil

import pytest
from user import BALL


@pytest.fixture(autouse=True)
def _beside_the_library(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(BALL.with_name("mgxs.h5"), ".")
