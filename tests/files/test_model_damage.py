"""A file that `save` did not write, as it stands, gets the reader's own error."""

import io
import json
import pickle
import zipfile

import numpy as np
import pytest

from widthwise import FileFormatError, HalfSpaceClassifier, load, save

X = [[0.0], [1.0], [2.5], [10.0], [11.0]]


@pytest.fixture(scope="module")
def model():
    return HalfSpaceClassifier().fit(X, list("aaabb"))


@pytest.fixture(scope="module")
def content(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model"
    save(model, path)
    return path.read_bytes()


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return stream.getvalue()


def members_of(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def edited(content, **changes):
    members = members_of(content)
    return zipped({**members, "model.json": json.dumps({**json.loads(members["model.json"]), **changes})})


def test_a_truncated_file_is_refused(write, content):
    for length in [*range(0, len(content), 37), len(content) - 1]:
        with pytest.raises(FileFormatError, match="truncated"):
            load(write(content[:length]))


def test_a_flipped_bit_is_refused_or_changes_nothing(write, content, model):
    refused = 0
    for bit in np.random.default_rng(0).choice(8 * len(content), 600, replace=False):
        flipped = bytearray(content)
        flipped[bit // 8] ^= 1 << bit % 8
        try:
            loaded = load(write(flipped))
        except FileFormatError:
            refused += 1
            continue
        assert loaded.predict(X).tolist() == model.predict(X).tolist()
        assert loaded.widths(X).tolist() == model.widths(X).tolist()
        assert loaded.certificate() == model.certificate()
    assert refused > 300


@pytest.mark.parametrize(
    "foreign",
    [b"id,label\n", zipped({"a.txt": "a"}), zipped({"model.json": "[]"}), zipped({"model.json": "{}"})],
)
def test_a_foreign_file_is_refused(write, foreign):
    with pytest.raises(FileFormatError, match="data is not a widthwise model"):
        load(write(foreign))


@pytest.mark.parametrize(
    "changes", [{"format": "other"}, {"version": "1"}, {"model": 3}, {"model": {"pathlib:Path": {}}}]
)
def test_a_foreign_manifest_is_refused(write, content, changes):
    with pytest.raises(FileFormatError, match="not a widthwise model"):
        load(write(edited(content, **changes)))


def test_a_newer_file_asks_for_a_newer_widthwise(write, content):
    with pytest.raises(FileFormatError, match=r"format version 99.*Upgrade"):
        load(write(edited(content, version=99, model={"a later learner": {}})))


def test_no_pickle_is_ever_loaded(write, content, tmp_path):
    class LeavesATrace:
        def __reduce__(self):
            return (tmp_path / "trace").touch, ()

    array = io.BytesIO()
    np.save(array, np.array([LeavesATrace()]), allow_pickle=True)
    for pickled in (pickle.dumps(LeavesATrace()), zipped({**members_of(content), "0.npy": array.getvalue()})):
        with pytest.raises(FileFormatError):
            load(write(pickled))
    assert not (tmp_path / "trace").exists()
