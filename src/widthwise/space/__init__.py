"""Distances: what `X` and `metric` mean, their checks, and the one source of distance blocks."""
