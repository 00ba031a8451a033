import re
from pathlib import Path

import widthwise

LAYERS = ["bounds", "space", "geometry", "certificates", "learn", "files", "report", "workflow", "cli"]


def test_a_folder_imports_only_from_those_below_it():
    upward = [
        (path.name, imported)
        for height, folder in enumerate(LAYERS)
        for path in (Path(widthwise.__file__).parent / folder).rglob("*.py")
        for imported in re.findall(
            r"^\s*(?:from|import) widthwise\.(\w+)", path.read_text("utf-8"), re.MULTILINE
        )
        if imported in LAYERS[height + 1 :]
    ]
    assert upward == []
