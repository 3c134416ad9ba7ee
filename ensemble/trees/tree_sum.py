"""A sum of trees, laid end to end so that one call predicts with all of them."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ensemble.jit.threads import Threads
from ensemble.trees.matrix import as_matrix
from ensemble.trees.predict import BLOCK, NODE, add_trees
from ensemble.trees.state import Floats, Records
from ensemble.trees.tree import Tree

MOST_GUESSED = 2**21  # nodes; a larger array can grow without being copied


class TreeSum:
    """The nodes of many trees in one array.

    Args:
        trees: The trees.
        values: What each node adds, tree after tree, of shape `(nodes,)` or `(nodes, K)`.
        n_groups: Tree m adds to output `m % n_groups`, as boosting's K trees of a round do.
        nodes: The trees' nodes, if they are already joined.
    """

    def __init__(
        self, trees: Sequence[Tree], values: Floats, n_groups: int = 1, nodes: Records | None = None
    ) -> None:
        if nodes is None:
            nodes = np.frombuffer(bytearray().join(tree.nodes.tobytes() for tree in trees), NODE)
        self.nodes, self.values = nodes, values.reshape(len(nodes), -1)
        starts = [0, *accumulate(len(tree.nodes) for tree in trees[:-1])]
        depths = [tree.depth for tree in trees]
        self.trees = np.column_stack([starts, depths, np.arange(len(trees)) % n_groups])
        used = np.zeros(2 * len(trees[0].names), np.bool_)
        used[nodes["column"]] = True
        self.features = np.flatnonzero(used[::2] | used[1::2])

    def add_to(
        self, out: Floats, X: NDArray[Any], n_threads: int = 1, which: slice = slice(None)
    ) -> bool:
        """Add the predictions of the trees in `which` to `out`, of shape `(outputs, n)`.

        Return whether `X` holds an infinity.
        """
        trees, n = self.trees[which], len(X)
        add = partial(add_trees, self.nodes, self.values, trees, self.features, as_matrix(X))
        size = BLOCK * (1 + 2000 // (len(trees) + X.shape[1] // 2))  # a third of a millisecond
        if n <= size:
            return add(0, n, out)
        found: list[bool] = []
        with Threads(n_threads) as threads:
            threads.each(lambda i: found.append(add(i, min(i + size, n), out)), range(0, n, size))
        return any(found)


def gather_forest(arrivals: Iterable[Tree], n_trees: int) -> tuple[list[Tree], TreeSum]:
    """Each tree hands over its arrays as it arrives, so that a forest is never held twice."""
    trees, starts, joined = [], [0], dict[str, NDArray[Any]]()
    for tree in arrivals:
        start, stop = starts[-1], starts[-1] + len(tree.nodes)
        trees.append(tree)
        starts.append(stop)
        for name in ("nodes", "value"):
            part = vars(tree).pop(name)
            if start == 0:  # guess high: room that is never written costs no memory
                guess = min(2 * stop * n_trees, MOST_GUESSED)
                joined[name] = np.empty((guess, *part.shape[1:]), part.dtype)
            if len(joined[name]) < stop:
                joined[name].resize((stop + stop // 16, *part.shape[1:]), refcheck=False)
            joined[name][start:stop] = part
    nodes, values = joined["nodes"][: starts[-1]], joined["value"][: starts[-1]]
    for tree, (start, stop) in zip(trees, pairwise(starts), strict=True):
        tree.nodes, tree.value = nodes[start:stop], values[start:stop]
    return trees, TreeSum(trees, values, nodes=nodes)
