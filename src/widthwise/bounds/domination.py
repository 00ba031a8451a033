"""Upper bounds on the domination number of a graph (the sample-width paper, section VIII).

The covering number at a radius is the domination number of the graph that joins items within that radius.
These take degrees. The paper puts densities in their place, which count the item itself, and that makes all
but Arnautov's false. None is clipped at the number of vertices.
"""

import math


def vizing_bound(vertices: int, edges: int) -> float:
    """Vizing's bound, the paper's (17). It holds for every graph.

    >>> vizing_bound(5, 4)
    3.0
    """
    if vertices < 1 or not 0 <= edges <= math.comb(vertices, 2):
        raise ValueError(f"No graph has {vertices} vertices and {edges} edges.")
    return vertices + 1 - math.sqrt(1 + 2 * edges)


def marcu_bound(vertices: int, least_degree: int, greatest_degree: int) -> int:
    """Marcu's bound, the paper's (18). It holds for every graph of two or more vertices.

    >>> marcu_bound(7, 2, 2)
    4
    """
    _check_degrees(vertices, least_degree, greatest_degree)
    if vertices < 2:
        raise ValueError("Marcu's bound needs two vertices or more; got 1.")
    return (vertices - greatest_degree - 1) * (vertices - least_degree - 2) // (vertices - 1) + 2


def arnautov_bound(vertices: int, least_degree: int) -> float:
    """Arnautov's bound, the paper's (19). It holds for every graph.

    >>> round(arnautov_bound(1000, 99), 2)
    56.05
    """
    _check_degrees(vertices, least_degree)
    return vertices * (1 + math.log(least_degree + 1)) / (least_degree + 1)


def c4_free_bound(vertices: int, least_degree: int) -> float:
    """The bound that holds only for a graph with no 4-cycle, induced or not, and no degree below 2.

    >>> c4_free_bound(7, 2)
    3.0
    """
    _check_degrees(vertices, least_degree)
    if least_degree < 2:
        raise ValueError(f"The 4-cycle-free bound needs a least degree of 2 or more; got {least_degree}.")
    if least_degree * (least_degree - 1) >= vertices:  # Some two vertices must share two neighbours.
        raise ValueError(f"Every graph of {vertices} vertices and least degree {least_degree} has a 4-cycle.")
    # One division, so that a bound that is a whole number cannot come out just below it.
    return (6 * vertices - (3 * least_degree + 1) * (least_degree - 2)) / 14


def _check_degrees(vertices: int, *degrees: int) -> None:
    chain = [0, *degrees, vertices - 1]
    if chain != sorted(chain):
        raise ValueError(
            f"Degrees must lie between 0 and the number of vertices less one, the least first; got "
            f"{' and '.join(map(str, degrees))} for {vertices} vertices."
        )
