"""The arrays that a growing tree works in. Python allocates them, and kernels only fill them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Records = NDArray[Any]
Rows = NDArray[np.uint32]

signed: Any = np.intp
unsigned: Any = np.uintp  # an unsigned index spares Numba its check for negative ones

# After a split, three stages prepare the children. Each is a set of independent tasks.
# SEARCH_AGAIN tries more features, if those drawn for a child could not split it.
# Once the tree is complete, CLOSE gives each row its leaf, and adds up the leaves.
DIVIDE, SETTLE, SEARCH, SEARCH_AGAIN, CLOSE = range(5)
LEFT, RIGHT, PARENT = range(3)  # the places in a family
NOBODY = -1  # the root is the left child of nobody, who holds every row of the table


def record(**fields: Any) -> np.dtype[Any]:
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)))


RULES = record(
    max_depth=np.int64,
    min_samples_split=np.int64,
    min_samples_leaf=np.int64,
    max_leaf_nodes=np.int64,
    max_features=np.int64,
    min_gain=np.float64,
    l2=np.float64,
    best_first=np.bool_,
    entropy=np.bool_,
)

SPLIT = record(
    gain=np.float64,
    tolerance=np.float64,  # how much of the gain may be rounding
    feature=np.int32,
    n_left=np.int32,
    position=np.int32,  # how many rows lie at or below the threshold
    below=np.uint32,  # the row, or the bin, on each side of the threshold
    above=np.uint32,
    saw_missing=np.bool_,
    missing_left=np.bool_,
)

# A leaf that may yet split. It owns `rows[start:stop]` and the histograms in one slot.
BUD = record(
    split=SPLIT,
    node=np.int32,
    start=np.int32,
    stop=np.int32,
    depth=np.int32,
    slot=np.int32,
    first_draw=np.int32,  # the part of `shuffled` that it is searching
    last_draw=np.int32,
    open=np.bool_,
)

# What is kept of every node. A leaf is its own left child.
SPAN = record(left=np.int32, start=np.int32, stop=np.int32)

PROGRESS = record(
    n_nodes=np.int64,
    n_waiting=np.int64,
    n_slots=np.int64,
    depth=np.int64,
    random=np.int64,
    stage=np.int64,
)


class Targets(NamedTuple):
    g: Floats  # (K, n)
    h: Floats  # (n,)
    h_leaf: Floats  # (n,): what the tree's H sums; the true Hessians, where h is only the weights
    y: Floats  # CART splits until y is constant; boosting passes no y, and splits only for a gain


class Whole(NamedTuple):
    """A node's sums, and the part of them whose value of one feature is missing."""

    G: float
    H: float
    n: int
    G_missing: float
    H_missing: float
    n_missing: int


class Sums(NamedTuple):
    """One feature's running sums in a node: entry c covers the rows below candidate c."""

    G_left: Floats
    H_left: Floats
    n_left: NDArray[np.int32]
    bins: NDArray[np.int32]  # in a histogram, the last bin that each entry covers
    gains: Floats  # (2, candidates): with the missing values on the right, and on the left


class State(NamedTuple):
    rules: Records  # one RULES
    progress: Records  # one PROGRESS
    family: Records  # the BUDs of the split in hand: LEFT, RIGHT and PARENT
    waiting: Records  # the BUDs that have a split to make
    spans: Records  # a SPAN for each node
    splits: Records  # the SPLITs in the order made: number s makes nodes 2s + 1 and 2s + 2
    totals: Floats  # (parts, nodes, K + 2): each leaf's G, H and weight in a part of the rows
    rows: Rows  # (n,), or (2n,) if each split copies its rows from one half to the other
    leaf: Rows  # each row's leaf, once the tree is complete
    slots: NDArray[np.int32]  # from `n_slots` on, the free ones
    histograms: Floats  # (slots, bundles, bins, lanes)
    features: NDArray[np.intp]  # those that the tree may use; of equal gains, the first wins
    shuffled: NDArray[np.intp]  # (2, features): their places, in the order of the latest draws
    drawn: NDArray[np.bool_]  # (2, d): whether each child is searching each feature
    offers: Records  # (2, d): the best SPLIT of each child on each feature
    sums: Floats  # (threads, 4, candidates): room for each thread's Sums
    counts: NDArray[np.int32]  # (threads, 2, candidates)
