import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import pairwise_distances

from benchmarks.harness import peak_bytes
from widthwise import DistanceSpace
from widthwise.space import audit as audit_module
from widthwise.space import detours
from widthwise.space.audit import METRIC, Finding

LINE = np.abs(np.subtract.outer(*[np.array([0.0, 1, 2, 10, 11, 12])] * 2))


@pytest.fixture
def small_tiles(monkeypatch):
    monkeypatch.setattr(audit_module, "TILE", 16)
    monkeypatch.setattr(detours, "LEAST_FOR_THREADS", 0)
    monkeypatch.setattr(detours, "TILE_ROWS", 11)
    monkeypatch.setattr(detours, "TILE_COLUMNS", 26)


def audit_of(matrix, **options):
    return DistanceSpace(matrix, list("abcdef")[: len(matrix)]).audit(**options)


def failed(audit):
    return [name for name in METRIC if getattr(audit, name).holds is False]


def changed(changes):
    matrix = LINE.copy()
    for place, value in changes.items():
        matrix[place] = value
    return matrix


@pytest.mark.usefixtures("small_tiles")
@pytest.mark.parametrize("dtype", ["int16", "float32", "float64"])
@pytest.mark.parametrize("symmetric", [True, False])
@pytest.mark.parametrize("size", [3, 6, 37, 71])
def test_each_worst_violation_and_its_witness_match_brute_force(size, symmetric, dtype):
    exact = np.random.default_rng(size).integers(-20, 200, (size, size))
    exact[0, -1] = exact[-1, 0] = 0
    exact[1, 1], exact[1, 0] = -7, 500
    exact = exact + exact.T if symmetric else exact
    audit = DistanceSpace(exact.astype(dtype)).audit(n_jobs=1 + size % 2)
    violations = {
        "symmetry": np.abs(exact - exact.T),
        "diagonal": np.abs(exact.diagonal()),
        "sign": -exact,
        "triangle": exact[:, None, :] - exact[:, :, None] - exact[None, :, :],
    }
    for name, sizes in violations.items():
        finding = getattr(audit, name)
        assert (finding.worst, finding.holds) == (sizes.max(), sizes.max() == 0)
        assert finding.holds or sizes[finding.witness] == sizes.max()
    twins = np.triu((exact == 0) | (exact.T == 0), 1)
    assert (audit.duplicates.worst, audit.duplicates.witness) == (twins.sum(), tuple(np.argwhere(twins)[0]))


@pytest.mark.usefixtures("small_tiles")
@pytest.mark.parametrize("symmetric", [True, False])
def test_a_single_bad_triangle_is_found_wherever_it_lies(symmetric):
    random = np.random.default_rng(0)
    triples = [
        (0, 38, 37),
        (38, 37, 0),
        (37, 0, 38),
        *(random.choice(39, 3, replace=False) for _ in range(60)),
    ]
    for x, y, z in triples:
        matrix = 4.0 - 4 * np.eye(39)
        matrix[x, y], matrix[y, z] = 1, 2
        found = DistanceSpace(np.minimum(matrix, matrix.T) if symmetric else matrix).audit(n_jobs=1).triangle
        assert found == Finding(False, 1, (x, y, z)) or (symmetric and found == Finding(False, 1, (z, y, x)))


@pytest.mark.parametrize(
    ("matrix", "names", "sentence"),
    [
        ([[0, 1], [2, 0]], ["symmetry"], "d('a', 'b') and d('b', 'a') differ by 1"),
        ([[0, 2], [2, 1]], ["diagonal"], "d('b', 'b') is 1 away from zero"),
        ([[0, -1, 1], [-1, 0, 1], [1, 1, 0]], ["sign", "triangle"], "d('a', 'b') is -1"),
        (
            [[0, 1, 1], [1, 0, 4], [1, 4, 0]],
            ["triangle"],
            "d('b', 'c') exceeds d('b', 'a') + d('a', 'c') by 2",
        ),
    ],
)
def test_a_failure_names_its_property_and_ids(matrix, names, sentence):
    audit = audit_of(matrix)
    assert (failed(audit), audit.is_metric, audit.is_pseudo_metric) == (names, False, False)
    assert sentence in audit.failure()
    assert sentence in str(audit)


def test_duplicates_leave_a_pseudo_metric():
    audit = audit_of([[0, 0, 1], [0, 0, 1], [1, 1, 0]])
    assert (audit.is_pseudo_metric, audit.is_metric, audit.failure()) == (True, False, None)
    assert audit.duplicates == Finding(False, 1, ("a", "b"))


@pytest.mark.parametrize("unit", [1e-12, 1, 1e12])
@pytest.mark.parametrize("changes", [{(0, 1): 1 + 1e-15}, {(0, 0): -2e-16}, {(0, 2): 2 + 1e-15}])
def test_round_off_is_ignored_in_any_unit(changes, unit):
    assert audit_of(changed(changes) * unit).is_metric


@pytest.mark.parametrize("unit", [1e-12, 1, 1e12])
def test_a_small_real_violation_is_found_in_any_unit(unit):
    assert failed(audit_of(changed({(0, 2): 2 + 1e-8, (2, 0): 2 + 1e-8}) * unit)) == ["triangle"]


def test_distances_as_libraries_round_them_are_a_metric():
    collinear = np.random.default_rng(0).random((60, 1)) * [1, 2, 3]
    single = cdist(collinear, collinear).astype(np.float32)
    for matrix in (pairwise_distances(collinear), single, single.astype(np.float64)):
        audit = DistanceSpace(matrix).audit()
        assert audit.is_metric
        assert 0 < audit.triangle.worst <= audit.tolerance


@pytest.mark.parametrize("far", [10**6, 10**9, 10**14])
def test_a_far_item_hides_no_violation_among_whole_numbers(far):
    audit = audit_of([[0, 1, 1, far], [1, 0, 3, far], [1, 3, 0, far], [far, far, far, 0]])
    assert (failed(audit), audit.tolerance) == (["triangle"], 0)


@pytest.mark.parametrize("dtype", ["uint8", "int64", "float16", "float32"])
def test_the_type_and_order_of_the_matrix_change_nothing(dtype, tmp_path):
    matrix = changed({(0, 5): 250, (0, 1): 200, (3, 4): 0})
    np.save(tmp_path / "matrix.npy", np.asfortranarray(matrix, dtype))
    assert audit_of(np.load(tmp_path / "matrix.npy", mmap_mode="r")) == audit_of(matrix)


@pytest.mark.parametrize("matrix", [[[0]], [[0, 0], [0, 0]], [[False, True], [True, False]]])
def test_the_smallest_spaces(matrix):
    assert audit_of(matrix).is_pseudo_metric


def test_a_sample_can_refute_the_triangle_inequality_but_not_confirm_it(monkeypatch):
    assert audit_of(LINE, triangles="sample").is_metric
    monkeypatch.setattr(audit_module, "SAMPLED_ITEMS", 4)
    sampled = audit_of(LINE, triangles="sample")
    assert (sampled.is_metric, sampled.triangle_items, bool(sampled.triangle)) == (None, 4, False)
    assert "not confirmed" in sampled.failure()
    x, y, z = map("abcdef".index, audit_of(LINE**2, triangles="sample").triangle.witness)
    assert LINE[x, z] ** 2 > LINE[x, y] ** 2 + LINE[y, z] ** 2


def test_unchecked_triangles_are_never_claimed():
    audit = audit_of(LINE, triangles="none")
    assert (audit.is_pseudo_metric, audit.failure()) == (None, "the triangle inequality was not checked")
    assert audit.failure("symmetry", "sign") is None
    with pytest.raises(ValueError, match="'all', 'sample' or 'none'"):
        audit_of(LINE, triangles=True)


def test_golden_properties(golden):
    for case in golden.values():
        audit = DistanceSpace(case["D"]).audit()
        assert (audit.symmetry.holds, audit.triangle.holds) == (
            case["symmetric"],
            case["triangle_inequality"],
        )
        assert audit.is_pseudo_metric == (case["sample_width"] is not None)


def test_a_memory_map_is_never_copied_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(audit_module, "TILE", 100)
    monkeypatch.setattr(detours, "TILE_ROWS", 64)
    monkeypatch.setattr(detours, "TILE_COLUMNS", 128)
    places = np.arange(1000, dtype=np.int32)
    np.save(tmp_path / "line.npy", np.abs(np.subtract.outer(places, places)))
    matrix = np.load(tmp_path / "line.npy", mmap_mode="r")
    assert DistanceSpace(matrix).audit().is_metric
    assert peak_bytes(lambda: DistanceSpace(matrix).audit(n_jobs=1)) < matrix.nbytes / 2
