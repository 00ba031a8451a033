"""The labelling of a whole space with the fewest margins below a width.

An example has a margin of at least gamma exactly when its open ball of radius gamma carries its label. So
examples can be satisfied together unless the balls of two classes meet, and those given up are a vertex cover
of that graph of conflicts. Two classes make it bipartite, and a minimum cut exact. The distance need only be
non-negative.
"""

from widthwise.learn.width_search.examples import Examples
from widthwise.learn.width_search.search import MarginCurve, WidestLabelling, best_labelling, margin_curve
from widthwise.learn.width_search.validation import validated_width

__all__ = [
    "Examples",
    "MarginCurve",
    "WidestLabelling",
    "best_labelling",
    "margin_curve",
    "validated_width",
]
