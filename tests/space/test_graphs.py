import networkx as nx
import numpy as np
import pytest
from scipy import sparse

from widthwise import DistanceSpace
from widthwise._memory import TooLargeError

PATH = [[0, 2, 5], [2, 0, 3], [5, 3, 0]]
EDGES = np.array([[0, 2, 0], [2, 0, 3], [0, 3, 0]])


def distances(graph, **options):
    return DistanceSpace.from_graph(graph, **options).matrix.tolist()


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_paths_match_networkx(kind):
    random = np.random.default_rng(0)
    nodes = [f"n{index}" for index in random.permutation(30)]
    graph = kind()
    nx.add_cycle(graph, nodes)  # These edges have no weight, and so the length 1.
    graph.add_weighted_edges_from((*random.choice(nodes, 2), random.integers(0, 9) / 2) for _ in range(150))
    expected = dict(nx.all_pairs_dijkstra_path_length(graph))
    assert DistanceSpace.from_graph(graph).ids.tolist() == nodes
    assert distances(graph) == [[expected[x][y] for y in nodes] for x in nodes]


@pytest.mark.parametrize("layout", ["csr", "csc", "coo", "lil", "dok", "dia", "bsr"])
@pytest.mark.parametrize("container", [sparse.csr_array, sparse.csr_matrix])
def test_every_sparse_layout(container, layout):
    assert distances(container(EDGES.astype(np.uint8)).asformat(layout)) == PATH


def test_a_stored_zero_is_an_edge_unless_it_is_false_or_padding():
    ends = [0, 1, 2, 0], [1, 2, 0, 2]
    assert distances(sparse.coo_array(([1, 1, 1, 0], ends)))[0] == [0, 1, 0]
    assert distances(sparse.coo_array(([True, True, True, False], ends)))[0] == [0, 1, 2]
    assert distances(sparse.bsr_array(EDGES, blocksize=(3, 3))) == PATH


def test_options_choose_lengths_directions_and_ids():
    upper = sparse.csr_array(np.triu(EDGES))
    assert distances(upper, directed=False) == PATH
    assert distances(upper, directed=False, weight=None)[0] == [0, 1, 2]
    assert DistanceSpace.from_graph(upper, ["x", "y", "z"], directed=False).ids.tolist() == ["x", "y", "z"]
    roads = nx.Graph([(0, 1, {"km": 2, "weight": 7}), (1, 2, {"km": 3})])
    assert distances(roads, weight="km") == PATH
    assert distances(roads, weight=None)[0] == [0, 1, 2]


def test_nodes_may_be_tuples_or_alone():
    grid = DistanceSpace.from_graph(nx.grid_2d_graph(3, 4))
    assert grid.matrix[tuple(grid.positions([(0, 0), (2, 3)]))] == 5
    assert distances(nx.empty_graph(1)) == [[0]]


def test_an_undirected_graph_gives_exactly_symmetric_distances_across_blocks():
    lengths = np.random.default_rng(0).random(1499)
    matrix = DistanceSpace.from_graph(sparse.diags_array(lengths, offsets=1), directed=False, n_jobs=2).matrix
    places = np.r_[0, lengths.cumsum()]
    assert np.array_equal(matrix, matrix.T)
    assert np.allclose(matrix, np.abs(np.subtract.outer(places, places)))


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        (
            nx.Graph([("a", "b"), ("c", "d")]),
            "2 components.*no path from 'a' to 'c'.*one connected component",
        ),
        (nx.DiGraph([("a", "b")]), "no path from 'b' to 'a'.*directed=False"),
        (nx.Graph([("a", "b", {"weight": -1})]), "from 'a' to 'b' has length -1"),
        (nx.Graph([("a", "b", {"weight": np.nan})]), "from 'a' to 'b' has length nan"),
        (nx.Graph([("a", "b", {"weight": "far"})]), "from 'a' to 'b' is 'far'"),
        (nx.Graph(), "no nodes"),
        (sparse.csr_array((2, 3)), "must be square"),
        (sparse.csr_array(EDGES * 1j), "real numbers"),
    ],
)
def test_a_bad_graph_is_refused_with_the_cause(graph, message):
    with pytest.raises(ValueError, match=message):
        DistanceSpace.from_graph(graph)


def test_a_dense_matrix_and_the_wrong_number_of_ids_are_refused():
    with pytest.raises(TypeError, match="csr_array"):
        DistanceSpace.from_graph(EDGES)
    with pytest.raises(ValueError, match="2 ids for 3 nodes"):
        DistanceSpace.from_graph(sparse.csr_array(EDGES), ["a", "b"])


def test_a_graph_whose_distances_cannot_fit_is_refused_at_once():
    with pytest.raises(TooLargeError, match="10,000,000 nodes"):
        DistanceSpace.from_graph(sparse.coo_array((10**7, 10**7)))
