"""Chvatal's greedy cover, at most 1 + ln N times the least (the sample-width paper, section VII)."""

import numpy as np

from widthwise._kernel import kernel
from widthwise._types import Integers, Mask
from widthwise.geometry.balls import Balls
from widthwise.geometry.bits import ONE, Bits, pack

WORK_IN_A_CALL = 1 << 27

_PAIRS = np.uint64(0x5555555555555555)
_NIBBLES = np.uint64(0x3333333333333333)
_BYTES = np.uint64(0x0F0F0F0F0F0F0F0F)
_EACH_BYTE = np.uint64(0x0101010101010101)


def greedy_cover(balls: Balls) -> Integers:
    """Take the ball with the most uncovered items, the first of equals, until none is left."""
    uncovered = pack(np.ones(balls.items, np.bool_))
    ceilings = balls.sizes.copy()
    chosen = np.zeros(balls.centres, np.bool_)
    gain = int(ceilings.max(initial=0))
    while gain:
        gain = _take_balls(balls.members, ceilings, uncovered, chosen, gain)
    return np.flatnonzero(chosen)


@kernel
def _bit_count(word: np.uint64) -> int:
    """The compiler knows this idiom, and emits one instruction for it."""
    word -= (word >> ONE) & _PAIRS
    word = (word & _NIBBLES) + ((word >> np.uint64(2)) & _NIBBLES)
    return int(np.int64((((word + (word >> np.uint64(4))) & _BYTES) * _EACH_BYTE) >> np.uint64(56)))


@kernel
def _take_balls(members: Bits, ceilings: Integers, uncovered: Bits, chosen: Mask, gain: int) -> int:
    """Take the balls that add `gain` items, then those that add fewer. Return the gain to go on from.

    A ball's gain can only fall, so its last count is a ceiling, and only the highest are recounted.
    """
    work = 0
    while gain and work < WORK_IN_A_CALL:
        for centre in range(len(members)):
            if ceilings[centre] == gain:
                count = 0
                for word in range(len(uncovered)):
                    count += _bit_count(members[centre, word] & uncovered[word])
                ceilings[centre] = count
                work += len(uncovered)
                if count == gain:
                    ceilings[centre], chosen[centre] = 0, True
                    for word in range(len(uncovered)):
                        uncovered[word] &= ~members[centre, word]
        gain = 0
        for centre in range(len(ceilings)):
            gain = ceilings[centre] if ceilings[centre] > gain else gain
        work += len(members)
    return gain
