import pytest

from tests.cli.lab import DISTANCES, LABELS, OLD, VECTORS, write


@pytest.fixture(scope="session")
def usual_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("usual")
    for name, table in {"d": DISTANCES, "v": VECTORS, "y": LABELS[OLD], "all": LABELS}.items():
        write(table, folder / f"{name}.csv")
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def folder(usual_files, tmp_path, monkeypatch):
    """The working folder, with distances d.csv, vectors v.csv, some labels y.csv and every label all.csv."""
    for name, content in usual_files.items():
        (tmp_path / name).write_bytes(content)
    monkeypatch.chdir(tmp_path)
    return tmp_path
