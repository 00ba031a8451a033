from itertools import combinations, product

import numpy as np
import pytest

from widthwise.bounds.cube import last_shell, round_weight, vertices_in_shells, vertices_of_weight
from widthwise.bounds.transfer import transfer_ones


def distinct(matrix):
    return set(map(tuple, np.transpose(matrix).tolist()))


def check_lemma_7(matrix):
    size, weight = len(matrix), int(matrix.sum())
    result = transfer_ones(matrix)
    columns, most = distinct(result), vertices_of_weight(weight, size) + 1
    assert (len(result), result.sum()) == (size, weight)
    assert len(distinct(matrix)) <= len(columns) == most - (round_weight(weight, size) > weight)
    shell = last_shell(weight, size)
    assert max(map(sum, columns)) <= shell
    if weight:
        assert sum(sum(column) < shell for column in columns) == vertices_in_shells(shell - 1, size) + 1


@pytest.mark.parametrize("columns", ["00 00 00 11", "00 00 00 01", "11 11", "11", "00 10 11", "00"])
def test_the_inputs_on_which_the_printed_algorithm_fails(columns):
    check_lemma_7(np.array([list(map(int, column)) for column in columns.split()]).T)


def test_lemma_7_on_every_set_of_columns_of_three_rows():
    for count in range(1, 9):
        for columns in combinations(product((0, 1), repeat=3), count):
            check_lemma_7(np.array(columns).T)


def test_lemma_7_on_random_matrices():
    random = np.random.default_rng(0)
    for _ in range(400):
        check_lemma_7(random.random((random.integers(1, 9), random.integers(1, 40))) < random.random())


def test_signs_are_read_as_the_paper_writes_them():
    assert np.array_equal(transfer_ones([[1, -1], [1, -1]]), transfer_ones([[True], [True]]))
    with pytest.raises(ValueError, match="takes a matrix"):
        transfer_ones([1, 0])
