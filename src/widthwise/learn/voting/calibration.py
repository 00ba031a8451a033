"""Turn scores into log probabilities."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from widthwise._types import Floats, Mask

USUAL_SHARPNESS = 4.0  # The slope at which a softmax agrees with a linear score near an even chance.


class Calibration(NamedTuple):
    sharpness: float
    offsets: Floats


def calibrate(left_out: Floats, is_class: Mask, emphasis: Floats) -> Calibration:
    """The factor and the offsets whose softmax best foretells the classes of items left out of the fit.

    Weak priors keep them finite where no item is wrong, and sensible where there are very few.
    """

    def loss(unknowns: Floats) -> tuple[float, Floats]:
        sharpness, offsets = np.exp(unknowns[0]), unknowns[1:]
        logs = log_softmax(sharpness * left_out + offsets, axis=1)
        slopes = (np.exp(logs) - is_class) * emphasis[:, None]
        departures = unknowns - start
        value = 2 * departures @ departures - emphasis @ logs[is_class]
        return value, 4 * departures + np.append(sharpness * (slopes * left_out).sum(), slopes.sum(axis=0))

    start = np.append(np.log(USUAL_SHARPNESS), np.zeros(is_class.shape[1]))
    best = minimize(loss, start, jac=True, method="L-BFGS-B").x
    return Calibration(float(np.exp(best[0])), best[1:])
