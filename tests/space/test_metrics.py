import numpy as np
import pandas as pd
import polars as pl
import pytest
from dtaidistance import dtw_ndim
from scipy import sparse
from scipy.spatial import distance

from widthwise import DistanceSpace, HalfSpaceClassifier, WidthVoteClassifier
from widthwise.space.metrics import Metric
from widthwise.space.named import NAMED_METRICS

SCIPY_NAMES = {"manhattan": "cityblock", "tanimoto": "jaccard"}
VECTOR_METRICS = [name for name, metric in NAMED_METRICS.items() if metric.kind in ("vectors", None)]


def matrix(items, metric, **parameters):
    return DistanceSpace.from_items(items, metric, metric_params=parameters).matrix


@pytest.mark.parametrize("name", VECTOR_METRICS)
@pytest.mark.parametrize(("size", "dimensions"), [(5, 3), (600, 40)])
def test_vector_metrics_match_scipy(name, size, dimensions):
    vectors = np.random.default_rng(0).integers(0, 3, (size, dimensions)) * 0.7
    vectors[:, 0] = 5
    given = vectors != 0 if name in ("tanimoto", "jaccard") else vectors
    expected = distance.cdist(given, given, SCIPY_NAMES.get(name, name))
    np.testing.assert_allclose(matrix(vectors, name), expected, rtol=1e-10, atol=1e-14)


@pytest.mark.parametrize("offset", [0, 20, 1e9])
def test_euclidean_keeps_its_digits_near_zero_and_far_from_the_origin(offset):
    vectors = np.random.default_rng(1).normal(size=(200, 30)) + offset
    vectors[1], vectors[2] = vectors[0], vectors[0] + 1e-6
    np.testing.assert_allclose(matrix(vectors, "euclidean"), distance.cdist(vectors, vectors), rtol=1e-11)


def edit_distance(first, second):
    if not first or not second:
        return len(first + second)
    swap = edit_distance(first[1:], second[1:]) + (first[0] != second[0])
    return min(swap, 1 + edit_distance(first[1:], second), 1 + edit_distance(first, second[1:]))


def test_string_metrics():
    words = ["", "a", "flaw", "lawn", "naïve"]
    edits = np.array([[edit_distance(one, other) for other in words] for one in words])
    longest = np.maximum.outer(*[[max(1, len(word)) for word in words]] * 2)
    np.testing.assert_array_equal(matrix(words, "levenshtein"), edits)
    np.testing.assert_allclose(matrix(pl.Series(words), "normalized_levenshtein"), edits / longest)
    assert matrix(["ACGT", "ACCA"], "hamming")[0, 1] == 0.5
    assert matrix(["MARTHA", "MARHTA"], "jaro_winkler")[0, 1] == pytest.approx(1 - 0.9611, abs=1e-4)


@pytest.mark.parametrize("window", [None, 1, 2, 5])
@pytest.mark.parametrize("channels", [1, 3])
def test_dtw_matches_dtaidistance(window, channels):
    random = np.random.default_rng(2)
    series = [random.normal(size=(random.integers(1, 14), channels)) for _ in range(40)]
    expected = np.array(
        [[dtw_ndim.distance(one, other, window=window) for other in series[:5]] for one in series]
    )
    np.testing.assert_allclose(matrix(series, "dtw", window=window)[:, :5], expected)
    metric, ids = Metric("dtw", {"window": window}), pd.RangeIndex(40)
    items = metric.read(series)
    np.testing.assert_allclose(metric.between(items, items[:5], ids, ids[:5]), expected)


def test_series_may_be_padded_with_nan():
    padded = pd.DataFrame([[1, 2, 3], [1, 5, None]])
    np.testing.assert_array_equal(matrix(padded, "dtw"), matrix([[1, 2, 3], [1, 5]], "dtw"))


def test_sparse_vectors_are_items():
    bits = np.random.default_rng(3).random((20, 50)) < 0.2
    np.testing.assert_array_equal(matrix(sparse.csr_array(bits), "tanimoto"), matrix(bits, "tanimoto"))


def test_a_callable_is_not_symmetrised():
    uphill = matrix([0, 1, 3], lambda item, other, toll: other - item + toll * (other != item), toll=10)
    assert uphill.tolist() == [[0, 11, 13], [9, 0, 12], [7, 8, 0]]


@pytest.mark.parametrize("fault", [lambda: 1 / 0, lambda: np.nan, lambda: None])
def test_a_failing_callable_names_the_two_items(fault):
    items = pd.Series([1, 2, 3, 4], index=list("abcd"))
    model = HalfSpaceClassifier(lambda item, other: fault() if (item, other) == (3, 2) else abs(item - other))
    with pytest.raises(ValueError, match=r"'c' (and|to) 'b'"):
        model.fit(items, [0, 0, 1, 1])


@pytest.mark.parametrize(
    ("items", "metric", "parameters", "cause"),
    [
        (["a", "b"], "levenstein", {}, "Did you mean 'levenshtein'"),
        (["a", "b"], "levenshtein", {"p": 1}, "no parameter 'p'"),
        (["a", None], "levenshtein", {}, "position 1 is None"),
        ("ab", "levenshtein", {}, "not one string"),
        (["a", "bc"], "hamming", {}, "one length"),
        ([[1, np.nan, 2], [1]], "dtw", {}, "position 0 has NaN"),
        ([[1], [2]], "dtw", {"window": 0}, "at least 1"),
        ([np.ones((2, 2)), np.ones((2, 3))], "dtw", {}, "channels"),
        ([[0, 0], [1, 2]], "cosine", {}, "from 0 to 0"),
    ],
)
def test_refusals_name_the_cause(items, metric, parameters, cause):
    with pytest.raises(ValueError, match=cause):
        matrix(items, metric, **parameters)


def test_polars_columns_and_tables_stand_for_lists_and_data_frames():
    table = pl.DataFrame({"word": ["cat", "cot", "fish", "dish"], "kind": list("aabb")})
    model = HalfSpaceClassifier("levenshtein").fit(table["word"], table["kind"])
    assert model.predict(pl.Series(["wish", "cut"])).tolist() == ["b", "a"]
    space = DistanceSpace(pl.DataFrame({"x": [0.0, 2.0], "y": [2.0, 0.0]}))
    assert (space.ids.tolist(), space.diameter) == (["x", "y"], 2)


def test_a_scikit_bio_matrix_brings_its_ids():
    skbio = pytest.importorskip("skbio", reason="scikit-bio is not a test dependency")
    matrix = skbio.DistanceMatrix([[0, 1, 9], [1, 0, 8], [9, 8, 0]], ids=list("abc"))
    assert DistanceSpace(matrix).ids.tolist() == list("abc")
    assert HalfSpaceClassifier("precomputed").fit(matrix, [0, 0, 1]).predict(matrix).tolist() == [0, 0, 1]


def test_among_one_set_of_items_a_named_metric_computes_about_half_the_pairs(monkeypatch):
    sizes, named = [], NAMED_METRICS["euclidean"]

    def between(rows, columns):
        sizes.append(len(rows) * len(columns))
        return named.between(rows, columns)

    monkeypatch.setitem(NAMED_METRICS, "euclidean", named._replace(between=between, cost=lambda items: 1000))
    points = np.random.default_rng(0).random((200, 2))
    WidthVoteClassifier().fit(points, points[:, 0] > 0.5)
    assert 0.5 < sum(sizes) / 200**2 < 0.6
