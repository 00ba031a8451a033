"""Covers by closed balls: as few centres as can be found, and a proof of how few there can be.

Finding the least cover is the set-cover problem. Every method works on the balls as bits, so its memory does
not depend on the radius, and every budget is counted in operations, so its result does not depend on time.
"""

from widthwise.geometry.covers.methods import Cover, CoveringNumbers, cover, covering_numbers

__all__ = ["Cover", "CoveringNumbers", "cover", "covering_numbers"]
