"""The exact search for the best half-space: branch and bound over a tree of candidates.

With S[p, k] = y_k * d(item k, candidate p), the pair (negative, positive) gives item k the margin
S[negative, k] - S[positive, k]. Each item's values of S are coded in one byte, keeping their order. A node of
the tree holds the greatest and least code of the candidates below it, so comparing two nodes counts items
that every pair beneath gets wrong. Pairs that survive are recounted on the true distances. No property of
the distance is used.
"""

from widthwise.learn.pair_search.search import BestPair, best_pair

__all__ = ["BestPair", "best_pair"]
