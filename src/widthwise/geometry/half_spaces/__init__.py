"""The quantities of Anthony and Ratsaby's "Large-width bounds for learning half-spaces on distance spaces".

All of them describe the matrix F of a space, which has N^2 (N - 1) entries; few need to store it. Widths and
levels are in the units of the distances. Numbers in brackets are the paper's equations.
"""
