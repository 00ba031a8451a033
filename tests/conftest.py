import json
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared():
    """Real data and reference values, where a folder `shared` lies beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("no folder of real data lies beside the checkout")
    return folder


@pytest.fixture(scope="session")
def golden(shared):
    return json.loads((shared / "papers" / "golden.json").read_text(encoding="utf-8"))["cases"]
