import math
import pickle

import numpy as np
import pytest
from scipy.optimize import Bounds, LinearConstraint, linprog, milp
from scipy.spatial.distance import cdist

from benchmarks.harness import peak_bytes
from tests.geometry.brute_covers import least_cover_size, plain_greedy, random_problem, space_of_graph
from widthwise import DistanceSpace
from widthwise._memory import TooLargeError
from widthwise.geometry import balls as balls_module
from widthwise.geometry.balls import Balls
from widthwise.geometry.bits import pack, unpack
from widthwise.geometry.covers import cover, covering_numbers, greedy, integer_program, local_search
from widthwise.geometry.covers.lower_bounds import counting_bound, lagrangian_bound
from widthwise.geometry.covers.reduction import reduce_to_core

METHODS = ["greedy", "refined", "exact"]
LINE = np.abs(np.subtract.outer(*[np.array([0.0, 1, 2, 10, 11, 12])] * 2))


def balls_of(within):
    return Balls.from_holders(pack(within), within.shape[1])


def is_cover(within, centres):
    return within[:, centres].any(axis=1).all() and (np.diff(centres) > 0).all()


def plane(size, seed=0):
    points = np.random.default_rng(seed).random((size, 2))
    return cdist(points, points)


@pytest.fixture(scope="module")
def small_problems():
    problems = [random_problem(seed, 1 + seed % 13) for seed in range(200)]
    return [(matrix, radius, least_cover_size(matrix <= radius)) for matrix, radius in problems]


@pytest.fixture(scope="module")
def middling_problems():
    """Too large for brute force and for the reductions alone, and wider than a word."""
    problems = []
    for seed in range(8):
        matrix, radius = random_problem(seed, 70)
        within, ones = matrix <= radius, np.ones(70)
        best = milp(ones, integrality=ones, bounds=Bounds(0, 1), constraints=LinearConstraint(within, lb=1))
        problems.append((matrix, radius, round(best.fun)))
    return problems


@pytest.mark.parametrize("method", METHODS)
def test_every_method_brackets_the_least_cover(method, small_problems, middling_problems):
    for matrix, radius, least in small_problems + middling_problems:
        found = cover(DistanceSpace(matrix), radius, method)
        assert is_cover(matrix <= radius, found.centres)
        assert 1 <= found.lower_bound <= least <= len(found)
        assert found.optimal is (found.lower_bound == len(found))
        assert method == "greedy" or len(found) == least
        assert method != "exact" or found.optimal


def test_greedy_is_the_plain_greedy_however_its_work_is_cut(monkeypatch):
    monkeypatch.setattr(greedy, "WORK_IN_A_CALL", 1)
    for seed, size in enumerate([1, 2, 63, 64, 65, 128, 200, 333]):
        matrix, radius = random_problem(seed, size)
        assert cover(DistanceSpace(matrix), radius, "greedy").centres.tolist() == plain_greedy(
            matrix <= radius
        )


def test_greedy_is_within_one_plus_ln_n_of_the_least(small_problems, middling_problems):
    ratios = []
    for matrix, radius, least in small_problems + middling_problems:
        ratios.append(len(cover(DistanceSpace(matrix), radius, "greedy")) / least)
        assert ratios[-1] <= 1 + math.log(len(matrix))
    assert max(ratios) > 1


@pytest.mark.parametrize("levels", [3, 6, 8])
def test_greedy_needs_a_logarithm_where_two_centres_would_do(levels):
    # Two rows of items, and decoys that each hold just over half of what is left of both.
    decoy = np.tile(np.repeat(np.arange(levels), 2 ** np.arange(levels)), 2)
    row = np.repeat([0, 1], len(decoy) // 2)
    hubs = levels + 2
    adjacent = np.zeros((hubs + len(decoy),) * 2, bool)
    adjacent[:hubs, :hubs] = True
    adjacent[decoy, hubs + np.arange(len(decoy))] = adjacent[levels + row, hubs + np.arange(len(decoy))] = (
        True
    )
    space = space_of_graph(adjacent | adjacent.T)
    assert levels == len(cover(space, 1, "greedy")) <= 2 * (1 + math.log(len(space)))
    assert cover(space, 1).centres.tolist() == [levels, levels + 1]


def test_golden_covering_numbers(golden):
    cases = [case for case in golden.values() if case["sample_width"]]
    assert cases
    for case in cases:
        space, scales = DistanceSpace(case["D"]), case["sample_width"]["scales"]
        radii, least = ([scale[key] for scale in scales] for key in ("radius", "covering_number"))
        assert [len(cover(space, radius, "greedy")) for radius in radii] == [s["greedy_size"] for s in scales]
        assert [len(cover(space, radius)) for radius in radii] == least
        exact = covering_numbers(space, radii, "exact")
        assert exact.sizes.tolist() == exact.lower_bounds.tolist() == least


@pytest.mark.parametrize("budget", [0, 5, 10**6])
def test_reductions_keep_the_least_size_wherever_they_stop(budget, small_problems):
    for matrix, radius, least in small_problems:
        core = reduce_to_core(balls_of(matrix <= radius), budget)
        left = unpack(core.balls.holders, core.balls.centres)
        assert len(core.forced) + least_cover_size(left) == least
        assert is_cover(matrix <= radius, core.completed(np.array(plain_greedy(left), int)))


def test_reductions_alone_cover_a_short_path():
    core = reduce_to_core(balls_of(np.abs(np.subtract.outer(range(9), range(9))) <= 1), 10**6)
    assert (sorted(core.forced), core.balls.items) == ([1, 4, 7], 0)


def test_lagrangian_bound_nears_the_linear_program_from_below():
    for within in (plane(200) <= 0.15, np.random.default_rng(0).random((150, 150)) < 0.08):
        relaxed = linprog(np.ones(len(within)), -1.0 * within, -np.ones(len(within))).fun
        bound = lagrangian_bound(balls_of(within), len(within), 10**8)
        assert counting_bound(balls_of(within)) < bound <= math.ceil(relaxed - 1e-9)
        assert bound >= 0.95 * relaxed


def test_local_search_resumes_where_it_stopped(monkeypatch):
    within = plane(300) <= 0.1
    start = np.array(plain_greedy(within))
    monkeypatch.setattr(local_search, "WORK_IN_A_CALL", 1)  # One step in each call.
    sizes = []
    for steps in (0, 10, 100, 3000):
        centres = local_search.improve(balls_of(within), start, 1, steps)
        assert is_cover(within, centres)
        sizes.append(len(centres))
    assert sizes == sorted(sizes, reverse=True)
    assert sizes[-1] < 0.9 * len(start)


def test_the_integer_program_finds_and_proves_what_the_search_did_not(middling_problems):
    improved = 0
    for matrix, radius, least in middling_problems:
        space = DistanceSpace(matrix)
        found = cover(space, radius, "exact", effort=0)
        assert is_cover(matrix <= radius, found.centres)
        assert len(found) == found.lower_bound == least
        improved += len(cover(space, radius, effort=0)) > least
    assert improved


@pytest.mark.parametrize("time_limit", [0, 0.05])
def test_exact_out_of_time_still_gives_a_cover_and_claims_no_proof(time_limit):
    matrix = np.random.default_rng(0).random((300, 300))
    found = cover(DistanceSpace(matrix), 0.05, "exact", time_limit=time_limit)
    assert is_cover(matrix <= 0.05, found.centres)
    assert not found.optimal
    assert len(found) <= len(cover(DistanceSpace(matrix), 0.05))


def test_an_integer_program_too_large_for_memory_is_refused(monkeypatch):
    monkeypatch.setattr(integer_program, "BYTES_FOR_AN_ENTRY", 1e15)
    with pytest.raises(TooLargeError, match="refined"):
        cover(DistanceSpace(np.random.default_rng(0).random((200, 200))), 0.08, "exact")


def test_the_cover_is_the_same_for_any_blocks_and_threads(monkeypatch):
    space = DistanceSpace(plane(400))
    whole = cover(space, 0.1, n_jobs=1)
    monkeypatch.setattr(balls_module, "CELLS_IN_A_BLOCK", 30_000)
    monkeypatch.setattr(balls_module, "CELLS_CONVERTED", 7_000)
    cut = cover(space, 0.1, n_jobs=2)
    assert (cut.centres.tolist(), cut.lower_bound) == (whole.centres.tolist(), whole.lower_bound)


@pytest.mark.parametrize("method", ["greedy", "refined"])
def test_covering_numbers_keep_the_order_given_and_never_rise(method):
    matrix = plane(150)
    space = DistanceSpace(matrix)
    radii = np.random.default_rng(0).permutation([0, 0.2, 0.2, 3, math.inf, *np.linspace(0.1, 0.3, 25)])
    numbers = covering_numbers(space, radii, method, effort=0.1)
    assert np.array_equal(numbers.radii, radii)
    for radius, found in zip(radii, numbers.covers, strict=True):
        alone = cover(space, radius, method, effort=0.1)
        assert is_cover(matrix <= radius, found.centres)
        assert alone.lower_bound <= found.lower_bound <= len(found) <= len(alone)
    for counts in (numbers.sizes[np.argsort(radii)], numbers.lower_bounds[np.argsort(radii)]):
        assert (np.diff(counts) <= 0).all()
        assert (counts[0], counts[-1]) == (150, 1)
    assert covering_numbers(space, [], method).covers == ()


def test_the_row_is_the_item_and_the_column_the_centre():
    assert cover(DistanceSpace([[0, 9, 1], [1, 0, 1], [9, 9, 0]]), 1).centres.tolist() == [2]


def test_balls_are_closed_and_single_precision_does_not_widen_them():
    space = DistanceSpace(np.float32([[0, 0.1], [0.1, 0]]))
    assert [len(cover(space, radius)) for radius in (0.1, np.float32(0.1))] == [2, 1]


@pytest.mark.parametrize("dtype", ["uint8", "int64", "float16", "float32"])
def test_the_type_and_order_of_the_matrix_change_nothing(dtype):
    assert cover(DistanceSpace(np.asfortranarray(LINE, dtype)), 1).centres.tolist() == [1, 4]


@pytest.mark.parametrize("noise", [-2e-16, 2e-16])
def test_round_off_on_the_diagonal_leaves_an_item_in_its_own_ball(noise):
    assert len(cover(DistanceSpace(LINE + noise * np.eye(6)), 0)) == 6


def test_an_item_in_no_ball_is_named():
    with pytest.raises(ValueError, match=r"near to 'b'\. The least radius with a cover is 2"):
        cover(DistanceSpace([[0, 5], [3, 2]], ["a", "b"]), 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"radius": -1}, "cannot be negative"),
        ({"radius": math.nan}, "must be a number"),
        ({"radius": "1"}, "must be a number"),
        ({"radius": 1, "method": "best"}, "'greedy', 'refined' or 'exact'"),
        ({"radius": 1, "effort": -1}, "effort"),
        ({"radius": 1, "time_limit": math.nan}, "time_limit"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        cover(DistanceSpace(LINE), **arguments)


def test_a_bare_matrix_is_told_to_become_a_space():
    with pytest.raises(TypeError, match=r"DistanceSpace\(matrix\)"):
        cover(LINE, 1)


def test_the_result_is_plain_data():
    found = pickle.loads(pickle.dumps(cover(DistanceSpace(LINE), np.float32(1))))
    assert (type(found.lower_bound), type(found.optimal), type(found.radius)) == (int, bool, float)
    assert (found.centres.tolist(), found.method) == ([1, 4], "refined")


def test_a_memory_map_is_never_copied_whole(tmp_path):
    places = np.random.default_rng(0).integers(0, 3000, 3000, np.int16)
    matrix = np.abs(np.subtract.outer(places, places))
    np.save(tmp_path / "line.npy", matrix)
    space = DistanceSpace(np.load(tmp_path / "line.npy", mmap_mode="r"))
    assert is_cover(matrix <= 20, cover(space, 20).centres)
    assert peak_bytes(lambda: cover(space, 20)) < matrix.nbytes / 2
