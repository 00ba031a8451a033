import numpy as np
import pytest

from widthwise.geometry import bits

SHAPES = [(1, 1), (3, 64), (64, 3), (65, 127), (200, 129), (0, 5), (5, 0)]


@pytest.fixture(params=SHAPES, ids=str)
def mask(request, monkeypatch):
    monkeypatch.setattr(bits, "WORDS_IN_A_CALL", 100)
    return np.random.default_rng(0).random(request.param) < 0.4


def test_packing_loses_nothing(mask):
    packed = bits.pack(mask)
    assert np.array_equal(bits.unpack(packed, mask.shape[1]), mask)
    assert np.array_equal(bits.row_counts(packed), mask.sum(axis=1))
    assert np.array_equal(bits.to_sparse(packed, mask.shape[1]).toarray(), mask)


def test_transpose_matches_numpy_and_leaves_spare_bits_zero(mask):
    assert np.array_equal(bits.transpose(bits.pack(mask), mask.shape[1]), bits.pack(mask.T))


def test_column_totals_are_a_matrix_product(mask):
    weights = np.arange(len(mask)) % 5
    assert np.array_equal(bits.column_totals(bits.pack(mask), weights, mask.shape[1]), weights @ mask)


def test_set_diagonal_both_sets_and_clears():
    random = np.random.default_rng(0)
    mask, diagonal = random.random((130, 130)) < 0.5, random.random(130) < 0.5
    packed = bits.pack(mask)
    bits.set_diagonal(packed, diagonal)
    np.fill_diagonal(mask, diagonal)
    assert np.array_equal(packed, bits.pack(mask))
