"""The formulas: numbers in, numbers out."""

from widthwise.bounds.tails import binomial_upper_limit, hypergeometric_upper_limit

__all__ = ["binomial_upper_limit", "hypergeometric_upper_limit"]
