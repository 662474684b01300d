"""The inner loops. They are plain Python, which `engine` interprets for small work and compiles for large.

To be compiled, they may use only numbers, arrays and tuples of those. They may not allocate, raise, take a
slice or use a negative index. A loop that is called from outside is listed in `signatures`.

An *entry* is a row at a node, with the part of its weight that reached the node. A *cell* is the total
weight of a node's entries that have one value of an attribute and one class. `counting` turns entries into
cells, `scoring` turns cells into a candidate's scores, and `level` does both for every open node.
"""
