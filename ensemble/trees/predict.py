"""Walk rows down trees. A block of rows descends together, so that their steps overlap.

The block holds each feature twice: with NaN as minus infinity, and with NaN as plus infinity. A
node reads the copy that sends missing values its way, and so needs one comparison and no branch.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ensemble.jit import inline, kernel, spliced
from ensemble.trees.matrix import Matrix, cell, holds_infinity
from ensemble.trees.state import Floats, Records, Rows, record, unsigned

# `column` is 2 * feature, plus 1 if missing values go right. The right child is `left + 1`.
# A leaf sends every row left, to itself.
NODE = record(threshold=np.float64, column=np.uint32, left=np.uint32)
ALL_NUMBERS = float(np.finfo(np.float64).max)  # the threshold that only NaN exceeds

Question = tuple[Floats, float, Any]  # the block's values, the threshold and the left child

BLOCK = 64
SHALLOW = 8  # below this level, so many rows have arrived that it pays to list the others


@inline
def load_feature(block: Floats, X: Matrix, rows: Rows | range, j: Any) -> None:
    nan_low, nan_high = block[2 * j * BLOCK :], block[(2 * j + 1) * BLOCK :]
    for place, i in enumerate(rows):
        x = cell(X, i, j)
        nan_low[place] = x if x > -math.inf else -math.inf
        nan_high[place] = x if x < math.inf else math.inf


@inline
def next_node(node: Any, block: Floats, place: Any) -> Any:
    """Go left if x <= threshold, else right."""
    x = block[unsigned(node.column) * unsigned(BLOCK) + unsigned(place)]
    return node.left + (x > node.threshold)


@spliced
def question(nodes: Records, t: Any, block: Floats) -> Question:
    node = nodes[min(unsigned(t), unsigned(len(nodes) - 1))]  # a leaf has no right child
    return block[unsigned(node.column) * unsigned(BLOCK) :], node.threshold, node.left


@inline
def either(ask: Question, place: int, if_left: Any, if_right: Any) -> Any:
    return if_right if ask[0][place] > ask[1] else if_left


@inline
def child(ask: Question, place: int) -> Any:
    return either(ask, place, ask[2], np.uint32(ask[2] + 1))


@inline
def descend_three(nodes: Records, block: Floats, at: Rows) -> None:
    """The first three levels. Asking every row all seven questions lets them run on vectors."""
    root = question(nodes, 0, block)
    a, b = question(nodes, root[2], block), question(nodes, root[2] + 1, block)
    aa, ab = question(nodes, a[2], block), question(nodes, a[2] + 1, block)
    ba, bb = question(nodes, b[2], block), question(nodes, b[2] + 1, block)
    for place in range(len(at)):
        below_a = either(a, place, child(aa, place), child(ab, place))
        below_b = either(b, place, child(ba, place), child(bb, place))
        at[place] = either(root, place, below_a, below_b)


@inline
def descend(nodes: Records, depth: int, block: Floats, at: Rows, under_way: Rows) -> None:
    """Write the leaf of each row of the block to `at`, one level at a time."""
    descend_three(nodes, block, at)
    for _ in range(3, min(depth, SHALLOW)):
        for place in range(len(at)):
            at[place] = next_node(nodes[at[place]], block, place)
    count = len(at) if depth > SHALLOW else 0
    for place in range(count):
        under_way[place] = place
    while count > 0:
        listed, count = count, 0
        for entry in range(listed):
            row = under_way[entry]
            at[row] = t = next_node(nodes[at[row]], block, row)
            under_way[unsigned(count)] = row
            count += nodes[unsigned(t)].left != t


@kernel
def find_leaves(nodes: Records, depth: int, X: Matrix, d: int, rows: Rows, leaf: Rows) -> None:
    block, room = np.empty(2 * d * BLOCK), np.empty((2, BLOCK), np.uint32)
    for start in range(0, len(rows), BLOCK):
        some = rows[start : start + BLOCK]
        for j in range(min(d, len(nodes))):  # a small tree needs only the features that it names
            load_feature(block, X, some, j if d <= len(nodes) else nodes[j].column // 2)
        descend(nodes, depth, block, room[0, : len(some)], room[1])
        for place in range(len(some)):
            leaf[some[place]] = room[0, place]


@kernel
def add_trees(
    nodes: Records,
    values: Floats,
    trees: NDArray[np.intp],
    features: NDArray[np.intp],
    X: Matrix,
    start: int,
    stop: int,
    out: Floats,
) -> bool:
    """Add the trees' leaf values to `out[:, start:stop]`, tree by tree in order.

    Each row of `trees` holds a tree's first node, its depth and the first output that it adds to.
    `features` lists those that the trees use, in order. Return whether the rows hold an infinity,
    which costs little to find out while they are in the cache.
    """
    infinite = False
    block, room = np.empty(2 * (features[-1] + 1) * BLOCK), np.empty((2, BLOCK), np.uint32)
    for first in range(start, stop, BLOCK):
        size = min(BLOCK, stop - first)
        at = room[0, :size]
        infinite |= holds_infinity(X, out.shape[1], first, first + size)
        for j in features:
            load_feature(block, X, range(first, first + size), j)
        for m in range(len(trees)):
            add_tree(nodes, values, trees[m], block, at, room[1], out, first)
    return infinite


@inline
def add_tree(
    nodes: Records,
    values: Floats,
    tree: NDArray[np.intp],
    block: Floats,
    at: Rows,
    spare: Rows,
    out: Floats,
    first: int,
) -> None:
    root, depth, output = unsigned(tree[0]), tree[1], tree[2]
    descend(nodes[root:], depth, block, at, spare)
    for k in range(values.shape[1]):
        totals = out[unsigned(output + k), first:]
        for place in range(len(at)):
            totals[place] += values[root + at[place], k]
