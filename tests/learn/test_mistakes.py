"""The mistakes that people make with a matrix, for every learner."""

import multiprocessing
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from widthwise import DistanceSpace, HalfSpaceClassifier, MaxWidthClassifier, WidthVoteClassifier

X = np.array([0, 1, 2, 10, 11, 12])
D = np.abs(X[:, None] - X).astype(float)
Y = np.array([0, 0, 0, 1, 1, 1])
IDS = list("abcdef")


@pytest.fixture(params=[HalfSpaceClassifier, MaxWidthClassifier, WidthVoteClassifier])
def learner(request):
    return request.param


def changed(*entries):
    matrix = D.copy()
    for row, column, value in entries:
        matrix[row, column] = value
    return matrix


def test_round_off_is_ignored_even_where_a_metric_is_needed(learner):
    matrix = changed((0, 1, 1 + 1e-15), (0, 0, -2e-16))
    assert (learner("precomputed").fit(matrix, Y).predict(matrix) == Y).all()
    assert learner(DistanceSpace(matrix)).fit(range(6), Y).certificate("covering-width").unclipped > 1


@pytest.mark.parametrize("learner", [HalfSpaceClassifier, WidthVoteClassifier])
@pytest.mark.parametrize(
    ("matrix", "cause"),
    [(changed((0, 1, 3)), "'a', 'b'|'b', 'a'"), (D - 4, "negative|itself"), (changed((2, 2, 0.5)), "'c'")],
    ids=["asymmetric", "negative", "diagonal"],
)
def test_what_is_no_metric_is_learned_but_not_given_a_metric_bound(learner, matrix, cause):
    assert (learner("precomputed").fit(matrix, Y).predict(matrix) == Y).all()
    with pytest.raises(ValueError, match=cause):
        learner(DistanceSpace(matrix, IDS)).fit(IDS, Y).certificate("covering-width")


def test_a_similarity_is_refused_with_its_conversion(learner):
    with pytest.raises(ValueError, match=r"similarity.*S\.max\(\) - S"):
        learner("precomputed").fit(1 / (1 + D), Y)


def test_a_matrix_under_the_default_metric_gets_a_warning(learner):
    with pytest.warns(UserWarning, match="precomputed") as caught:
        learner().fit(D, Y)
    assert caught[0].filename == __file__


@pytest.mark.parametrize("fault", [np.nan, np.inf])
def test_missing_distances_are_counted_and_named(learner, fault):
    table = pd.DataFrame(changed((1, 3, fault), (4, 0, fault)), IDS, IDS)
    with pytest.raises(ValueError, match=r"2 are missing.*from 'b' to 'd'"):
        learner("precomputed").fit(table, Y)


def test_a_matrix_must_be_square(learner):
    with pytest.raises(ValueError, match=r"square.*6 rows and 5 columns"):
        learner("precomputed").fit(D[:, :5], Y)


@pytest.mark.parametrize("form", ["uint8", "int64", "float16", "fortran"])
def test_the_type_of_the_numbers_changes_nothing(learner, form):
    matrix = np.asfortranarray(D) if form == "fortran" else D.astype(form)
    model, plain = learner("precomputed").fit(matrix, Y), learner("precomputed").fit(D, Y)
    np.testing.assert_array_equal(model.prototypes_, plain.prototypes_)
    np.testing.assert_array_equal(model.widths(matrix), plain.widths(D))


def test_a_sparse_matrix_is_refused(learner):
    with pytest.raises(TypeError, match="absent entry"):
        learner("precomputed").fit(sparse.csr_array(D), Y)


def test_labels_and_columns_are_matched_by_id(learner):
    table, labels = pd.DataFrame(D, IDS, IDS), pd.Series(Y, IDS)
    model = learner("precomputed").fit(table, labels.iloc[[3, 0, 4, 1, 5, 2]])
    assert (model.predict(table.iloc[:, ::-1]) == Y).all()
    assert (model.predict(table[list(model.prototype_ids_)]) == Y).all()
    with pytest.raises(ValueError, match=f"not found.*'{model.prototype_ids_[0]}'"):
        model.predict(table.drop(columns=model.prototype_ids_[0]))


def test_ids_that_repeat_or_do_not_match_are_shown(learner):
    with pytest.raises(ValueError, match="repeat 'a'"):
        learner("precomputed").fit(pd.DataFrame(D, list("aacdef"), list("aacdef")), Y)
    with pytest.raises(ValueError, match=r"'a', 'b'.*'u', 'v'"):
        learner("precomputed").fit(pd.DataFrame(D, IDS, IDS), pd.Series(Y, list("uvwxyz")))


def test_conflicting_twins_cost_one_error(learner):
    points, labels = [[0], [0], [5]], [0, 1, 1]
    assert (learner().fit(points, labels).predict(points) != labels).sum() == 1


def test_tiny_samples(learner):
    with pytest.raises(ValueError, match="one class"):
        learner("precomputed").fit(D, np.zeros(6))
    assert learner().fit([[0], [9]], ["a", "b"]).predict([[1], [8]]).tolist() == ["a", "b"]
    assert learner().fit([[0], [1], [9]], list("aab")).predict([[1], [8]]).tolist() == ["a", "b"]


def test_a_half_space_takes_two_classes():
    with pytest.raises(ValueError, match="3 classes"):
        HalfSpaceClassifier("precomputed").fit(D, [0, 0, 1, 1, 2, 2])


def test_a_read_only_memory_map_works(learner, tmp_path):
    np.save(tmp_path / "d.npy", D)
    mapped = np.load(tmp_path / "d.npy", mmap_mode="r")
    assert (learner("precomputed").fit(mapped, Y).predict(mapped) == Y).all()
    assert (learner(DistanceSpace(mapped)).fit(range(6), Y).predict(range(6)) == Y).all()


def test_input_is_never_written_to(learner):
    matrix = D.astype(np.float32)
    learner("precomputed").fit(matrix, Y).predict(matrix)
    assert (matrix == D).all()
    assert matrix.flags.writeable


def _fit_larger(learner):
    points = np.random.default_rng(0).normal(size=(1100, 2))
    return learner().fit(points, points[:, 0] > 0).widths(points[:5]).tolist()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.skipif(sys.platform != "linux", reason="fork is safe only on Linux")
def test_fit_from_two_threads_and_after_a_fork(learner):
    expected = _fit_larger(learner)
    with ThreadPoolExecutor(2) as threads:
        for widths in threads.map(_fit_larger, [learner] * 2):
            assert widths == pytest.approx(expected, rel=1e-3)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(_fit_larger, [learner]).get(60) == pytest.approx(expected, rel=1e-3)


def test_kernels_run_where_no_cache_can_be_written():
    # Numba finds no folder for the cache of code that came from no file, as for one that it cannot write.
    code = "from widthwise._kernel import kernel\n@kernel\ndef double(x): return 2 * x\nprint(double(21))"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("42\n", "")
