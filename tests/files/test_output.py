import csv
import io
import os
import stat

import pandas as pd
import pytest

from widthwise.files.output import drafts, whole_file, write_predictions


def test_a_file_appears_only_when_it_is_whole(tmp_path):
    path = tmp_path / "out"
    path.write_text("old")
    path.chmod(0o600)
    with whole_file(path) as draft:
        draft.write_text("new")
        assert path.read_text() == "old"
    assert path.read_text() == "new"
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert list(tmp_path.iterdir()) == [path]


def test_an_interruption_leaves_nothing(tmp_path):
    def write_one_of_two():
        with drafts([tmp_path / "a", None, tmp_path / "b"], []) as (first, _, _):
            first.write_text("half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_one_of_two()
    assert not list(tmp_path.iterdir())


def test_a_link_is_written_through(tmp_path):
    (tmp_path / "link").symlink_to("real")
    with whole_file(tmp_path / "link") as draft:
        draft.write_text("new")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "real").read_text() == "new"


@pytest.mark.parametrize(
    ("outputs", "cause"),
    [
        (["absent/out"], "its folder does not exist"),
        (["."], "it is a folder"),
        (["pipe"], "a device or a pipe"),
        (["hard"], "is an input"),
        (["out", "./out"], "two outputs"),
    ],
)
def test_a_place_that_will_not_do_is_refused_at_once(tmp_path, outputs, cause):
    (tmp_path / "input").write_text("data")
    (tmp_path / "hard").hardlink_to(tmp_path / "input")
    os.mkfifo(tmp_path / "pipe")
    with (
        pytest.raises((OSError, ValueError), match=cause),
        drafts([tmp_path / name for name in outputs], [tmp_path / "input"]),
    ):
        pass


def test_a_read_only_file_is_not_replaced(tmp_path, monkeypatch):
    (tmp_path / "out").write_text("kept")
    monkeypatch.setattr(os, "access", lambda *_: False)  # Permissions alone do not stop root.
    with pytest.raises(PermissionError, match="out: it is read-only"), whole_file(tmp_path / "out"):
        pass


@pytest.mark.parametrize(
    ("given", "written"),
    [
        *((text, f"'{text}") for text in ["=1+1", "+A1", "-1+2", "@SUM(A1)", " =1", "\t1", "\n=1", "-"]),
        *((text, text) for text in ["-1", "+2.5", "-1e-3", "007", "NA", "a=b", 'a,"b"', "<script>", "猫"]),
        (-1, "-1"),
        ("a\x1b[2J\r\x9b", r"a\x1b[2J\r\x9b"),
    ],
)
def test_ids_and_labels_are_written_as_inert_text(given, written):
    stream = io.StringIO(newline="")
    write_predictions(pd.DataFrame({"label": [given], "width": [0.1 + 0.2]}, [given]), stream)
    stream.seek(0)
    assert list(csv.reader(stream)) == [["id", "label", "width"], [written, written, "0.30000000000000004"]]
