"""A file of any earlier format version still opens, and answers as it did."""

import json

import pytest

from tests.files.models.make_samples import FOLDER, NAMES, observe, write_samples
from widthwise import load, read_labels
from widthwise.files.model import VERSION
from widthwise.workflow.certify import certify_saved
from widthwise.workflow.saved import SavedModel


@pytest.fixture(scope="module", params=["new", *range(1, VERSION + 1)])
def samples(request, tmp_path_factory):
    """The folder and the version of a set of samples: one made now, or a committed one."""
    if request.param == "new":
        write_samples(folder := tmp_path_factory.mktemp("samples"))
        return folder, VERSION
    return FOLDER, request.param


def sample(samples, name):
    folder, version = samples
    path = folder / f"v{version}-{name}.widthwise"
    return path, json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", NAMES)
def test_a_sample_answers_as_it_did(samples, name):
    path, expected = sample(samples, name)
    found = observe(load(path), expected["X"])
    for exact in ("predictions", "prototypes", "sure_width"):
        assert found.get(exact) == expected.get(exact)
    assert found["widths"] == pytest.approx(expected["widths"], abs=1e-4)
    for now, then in zip(found["certificates"], expected["certificates"], strict=True):
        for field in ("method", "bound", "unclipped", "sample_error", "sample_size", "width"):
            assert now[field] == pytest.approx(then[field])


def test_a_sample_still_knows_its_training_items(samples, tmp_path):
    path, expected = sample(samples, "command-line")
    for name in ("data", "labels"):
        (tmp_path / name).write_text(expected[name], encoding="utf-8")
    saved = SavedModel.read(path)
    [(ids, distances)] = saved.measure(tmp_path / "data", None)
    assert saved.seen.has_content(distances).tolist() == [True] * 40 + [False] * 8
    assert saved.seen.is_in_place(ids, distances).sum() == 40
    assert saved.sure_from == expected["sure_width"]
    with pytest.warns(UserWarning, match="Left out: 40"):
        certificate = certify_saved(saved, tmp_path / "data", None, read_labels(tmp_path / "labels"), 0.05)
    assert certificate.sample_size == 8
