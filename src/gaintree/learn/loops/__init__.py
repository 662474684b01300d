"""The inner loops. Plain Python, which `learn.engine` interprets for small work and compiles for large.

So they use only numbers, flat arrays and named tuples of those, and they allocate nothing.
"""
