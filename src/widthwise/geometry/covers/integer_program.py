"""The least cover as an integer program (the sample-width paper, section VII), solved by HiGHS."""

import math
from concurrent.futures import Future
from threading import Thread
from typing import Any

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp

from widthwise._memory import require_memory
from widthwise._types import Integers
from widthwise.geometry.balls import Balls
from widthwise.geometry.bits import to_sparse

BYTES_FOR_AN_ENTRY = 200  # HiGHS keeps several copies of the matrix.
SOLVER_SLACK = 1e-3  # Far more than HiGHS's tolerances can add to its bound.


def solve_integer_program(balls: Balls, known: Integers, time_limit: float) -> tuple[Integers, int]:
    """The better of `known` and the best cover found in `time_limit` seconds, and the proven lower bound."""
    require_memory(
        BYTES_FOR_AN_ENTRY * balls.pairs,
        "The integer program for this cover",
        'Use method="refined".',
    )
    ones = np.ones(balls.centres)
    result = _interruptible_milp(
        c=ones,
        integrality=ones,
        bounds=Bounds(0, 1),
        constraints=LinearConstraint(to_sparse(balls.holders, balls.centres), lb=1),
        options={"time_limit": time_limit, "mip_rel_gap": 0},
    )
    if result.x is None:
        return known, 0
    found = np.flatnonzero(result.x > 0.5)
    better = len(found) < len(known) and balls.covered_by(found).all()
    return found if better else known, math.ceil(max(0, result.mip_dual_bound - SOLVER_SLACK))


def _interruptible_milp(**problem: Any) -> Any:
    """HiGHS hears no Ctrl-C, so it gets a thread that can be left behind, to stop at its time limit."""
    outcome: Future[Any] = Future()

    def solve() -> None:
        try:
            outcome.set_result(milp(**problem))
        except Exception as error:
            outcome.set_exception(error)

    solver = Thread(target=solve, daemon=True)
    solver.start()
    while solver.is_alive():
        solver.join(0.2)
    return outcome.result()
