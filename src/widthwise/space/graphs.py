"""The distances between the nodes of a graph."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components, dijkstra

from widthwise._memory import require_memory
from widthwise._parallel import row_blocks, run_blocks
from widthwise._text import counted, quoted
from widthwise._types import Floats, Integers
from widthwise.space.ids import as_index


def path_lengths(
    graph: Any, ids: Iterable[Hashable] | None, directed: bool | None, weight: str | None, n_jobs: int | None
) -> tuple[Floats, pd.Index]:
    """The length of the shortest path from each node to each other, and the nodes' ids."""
    if sparse.issparse(graph):
        edges, nodes = _stored_edges(graph, weight), pd.RangeIndex(graph.shape[0])
    elif hasattr(graph, "adjacency") and hasattr(graph, "is_multigraph"):
        edges, nodes = _networkx_edges(graph, weight), as_index(list(graph))
    else:
        raise TypeError(
            f"A graph must be a SciPy sparse matrix or a NetworkX graph; got {type(graph).__name__}. If this "
            "is an adjacency matrix whose zeros mean no edge, pass scipy.sparse.csr_array(graph)."
        )
    size = len(nodes)
    if not size:
        raise ValueError("The graph has no nodes.")
    if ids is not None and len(nodes := as_index(ids)) != size:
        raise ValueError(f"Got {counted(len(nodes), 'id')} for {counted(size, 'node')}.")
    require_memory(8 * size * size, f"A matrix of the distances between {size:,} nodes")
    _require_lengths(*edges, nodes)
    adjacency = _adjacency(*edges, size, both_ways=directed is False)
    _require_connected(adjacency, nodes)

    blocks = row_blocks(size, size + adjacency.nnz // 8)
    arguments = ((adjacency, np.arange(rows.start, rows.stop)) for rows in blocks)
    found = run_blocks(_from_sources, arguments, count=len(blocks), title="Finding paths", n_jobs=n_jobs)
    paths = np.empty((size, size))
    two_way = _is_symmetric(adjacency)
    for rows, lengths in zip(blocks, found, strict=True):
        paths[rows] = lengths
        if two_way:  # A path summed from its two ends rounds differently.
            paths[rows, rows] = np.minimum(lengths[:, rows], lengths[:, rows].T)
            paths[rows, : rows.start] = paths[: rows.start, rows].T
    paths.flags.writeable = False
    return paths, nodes


def _stored_edges(matrix: Any, weight: str | None) -> tuple[Integers, Integers, Floats]:
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"The matrix of a graph must be square; got shape {matrix.shape}.")
    if matrix.dtype.kind == "c":
        raise ValueError("Complex data not supported: the lengths of edges must be real numbers.")
    entries = matrix.tocoo(copy=True)
    entries.sum_duplicates()
    if matrix.format == "bsr" or matrix.dtype.kind == "b":  # Here a zero is padding, or says "no edge".
        entries.eliminate_zeros()
    lengths = np.ones(entries.nnz) if weight is None else entries.data.astype(np.float64)
    return entries.row, entries.col, lengths


def _networkx_edges(graph: Any, weight: str | None) -> tuple[Integers, Integers, Floats]:
    position = {node: index for index, node in enumerate(graph)}
    tails, heads, lengths = [], [], []
    for tail, head, attributes in graph.edges(data=True):
        try:
            length = float(attributes.get(weight, 1))
        except (TypeError, ValueError):
            raise ValueError(
                f"The length of an edge must be a number, but the {weight!r} of the edge from {quoted(tail)} "
                f"to {quoted(head)} is {quoted(attributes[weight])}."
            ) from None
        for start, end in [(tail, head)] if graph.is_directed() else [(tail, head), (head, tail)]:
            tails.append(position[start])
            heads.append(position[end])
            lengths.append(length)
    return np.array(tails, np.int32), np.array(heads, np.int32), np.array(lengths, np.float64)


def _require_lengths(tails: Integers, heads: Integers, lengths: Floats, nodes: pd.Index) -> None:
    faulty = np.flatnonzero(~np.isfinite(lengths) | (lengths < 0))
    if len(faulty):
        edge = faulty[0]
        raise ValueError(
            f"The length of an edge must be finite and not negative, but the edge from "
            f"{quoted(nodes[tails[edge]])} to {quoted(nodes[heads[edge]])} has length {lengths[edge]:g}."
        )


def _adjacency(tails: Integers, heads: Integers, lengths: Floats, size: int, both_ways: bool) -> Any:
    """The edges as a sparse matrix that keeps zeros, and the shortest of parallel edges, not their sum."""
    if both_ways:
        tails, heads, lengths = np.r_[tails, heads], np.r_[heads, tails], np.r_[lengths, lengths]
    order = np.argsort(lengths)
    kept = order[np.unique((tails.astype(np.int64) * size + heads)[order], return_index=True)[1]]
    ends = tails[kept].astype(np.int32), heads[kept].astype(np.int32)
    return sparse.csr_array((lengths[kept], ends), shape=(size, size))


def _is_symmetric(adjacency: Any) -> bool:
    """Whether each edge has its reverse. Comparing the matrices would overlook edges of length zero."""
    mirror = adjacency.T.tocsr()
    return all(
        np.array_equal(getattr(adjacency, part), getattr(mirror, part))
        for part in ("indptr", "indices", "data")
    )


def _require_connected(adjacency: Any, nodes: pd.Index) -> None:
    count, parts = connected_components(adjacency, connection="strong")
    if count == 1:
        return
    start, end = 0, int(np.argmax(parts != parts[0]))
    if np.isfinite(_from_sources(adjacency, np.array([start]))[0, end]):
        start, end = end, start
    advice = (
        "Pass directed=False if every edge can be taken both ways."
        if connected_components(adjacency, connection="weak")[0] == 1
        else "Pass one connected component at a time."
    )
    raise ValueError(
        f"Distances must be finite, but the graph is disconnected: it has {count:,} components, and there is "
        f"no path from {quoted(nodes[start])} to {quoted(nodes[end])}. {advice}"
    )


def _from_sources(adjacency: Any, sources: Integers) -> Floats:
    lengths: Floats = dijkstra(adjacency, indices=sources)
    return lengths
