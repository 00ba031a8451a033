import pytest


@pytest.fixture
def write(tmp_path):
    """Put text or bytes in a file whose name says nothing of its form."""

    def write(content):
        path = tmp_path / "data"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def short_runs(monkeypatch):
    """Make a small file cross the boundaries between runs, as a large one does."""
    monkeypatch.setattr("widthwise.files.text.RUN_LENGTH", 16)
