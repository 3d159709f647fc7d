import sys
from pathlib import Path

import pytest

# Not the `pythonpath` setting, which Humble's pytest lacks.
sys.path.append(str(Path(__file__).parent / "support"))


@pytest.fixture(scope="session")
def shared():
    """The folder of real robots' data, which is not part of the project."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the real robots' data in ../shared")
    return folder


@pytest.fixture(autouse=True)
def away_from_the_sources(tmp_path, monkeypatch):
    """A child Python must import the installed package, which the sources would hide."""
    monkeypatch.chdir(tmp_path)
