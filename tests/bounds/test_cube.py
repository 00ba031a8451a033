from itertools import accumulate, product

import numpy as np
import pytest

from widthwise.bounds.cube import (
    last_shell,
    lightest_vertices,
    round_weight,
    rounded_weights,
    vertices_in_shells,
    vertices_of_weight,
    weight_of_shells,
)


def vertex_weights(size):
    return sorted(sum(vertex) for vertex in product((0, 1), repeat=size))[1:]


def fill(weight, size):
    """Take vertices one by one: the last one's weight, the total weight, and how many."""
    last = total = count = 0
    for vertex in vertex_weights(size):
        if total >= weight:
            break
        last, total, count = vertex, total + vertex, count + 1
    return last, total, count


def test_the_papers_worked_examples():
    assert (last_shell(17, 4), round_weight(17, 4)) == (3, 19)
    weights, vertices = rounded_weights([1, 1, 1, 1, 1, 3], 4)
    assert weights.tolist() == [1, 2, 3, 4, 6, 10]
    assert vertices[-1] == vertices_of_weight(10, 4) == 7


@pytest.mark.parametrize("size", range(1, 7))
def test_every_weight_up_to_and_past_the_cube(size):
    for weight in range(size * 2 ** (size - 1) + 3):
        found = last_shell(weight, size), round_weight(weight, size), vertices_of_weight(weight, size)
        assert found == fill(weight, size)
    for shells in range(size + 2):
        inside = [weight for weight in vertex_weights(size) if weight <= shells]
        assert (vertices_in_shells(shells, size), weight_of_shells(shells, size)) == (
            len(inside),
            sum(inside),
        )
    vertices = list(lightest_vertices(size))
    assert [len(vertex) for vertex in vertices] == vertex_weights(size)
    assert len(set(map(frozenset, vertices))) == 2**size - 1


def test_rounded_weights_follow_the_recursion():
    random = np.random.default_rng(0)
    for _ in range(200):
        size = int(random.integers(1, 7))
        counts = random.integers(1, random.integers(2, 30), random.integers(0, 25))
        expected = list(
            accumulate(counts, lambda total, count, n=size: fill(total + count, n)[1], initial=0)
        )[1:]
        weights, vertices = rounded_weights(counts, size)
        assert weights.tolist() == expected
        assert vertices.tolist() == [fill(weight, size)[2] for weight in expected]


def test_arithmetic_is_exact_past_64_bits():
    assert weight_of_shells(200, 200) == 200 * 2**199
    assert vertices_of_weight(200 * 2**199 - 200, 200) == 2**200 - 2
    assert vertices_of_weight(200 * 2**199 - 199, 200) == 2**200 - 1
    assert round_weight(np.int64(2**63 - 1), np.int32(100)) >= 2**63 - 1
    assert rounded_weights([2**50, 1], 10**9).weights[-1] == round_weight(2**50 + 1, 10**9)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: last_shell(-1, 4), ValueError, "weight must be at least 0"),
        (lambda: last_shell(1, 0), ValueError, "dimension must be at least 1"),
        (lambda: vertices_in_shells(-1, 3), ValueError, "shell must be at least 0"),
        (lambda: round_weight(1.5, 4), TypeError, "integer"),
        (lambda: rounded_weights([1, 0], 4), ValueError, "positive integers"),
        (lambda: rounded_weights([1.5], 4), ValueError, "positive integers"),
        (lambda: rounded_weights([2**62, 2**62], 99), ValueError, "sum is at most"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call()
