"""Public samples, against the values in their SOURCES.tsv."""

import csv
import re

import pytest

from widthwise.files.distances import read_distances
from widthwise.files.labels import read_labels


def test_every_matrix_has_its_published_values(shared):
    with (shared / "formats" / "SOURCES.tsv").open(encoding="utf-8") as file:
        sources = list(csv.DictReader(file, delimiter="\t"))
    matrices = [source for source in sources if not source["file"].startswith("labels")]
    assert len(matrices) == 11
    for source in matrices:
        table = read_distances(shared / "formats" / source["file"])
        assert len(table.columns) == int(source["N"].split()[0])
        first, second = re.findall(r"d\((.+?),(.+?)\)=([\d.]+)", source["expected"])
        for one, other, distance in (first, second):
            assert table.loc[other, one] == pytest.approx(float(distance), rel=1e-15), source["file"]


def test_absent_pairs_are_missing(shared):
    table = read_distances(shared / "formats" / "mothur_column_excerpt.dist")
    assert table.isna().sum().sum() == 2 * (45 - 11)


def test_a_qiime_sheet(shared):
    labels = read_labels(shared / "formats" / "labels_moving_pictures.tsv", "BodySite", "Subject")
    assert labels.loc["L1S8"].tolist() == ["gut", "subject-1"]
    assert labels["label"].value_counts().tolist() == [9, 9, 8, 8]
    assert set(labels.index) == set(read_distances(shared / "formats" / "qiime2_distance.qza").index)
