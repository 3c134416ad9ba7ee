"""A fitted tree, as flat arrays."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ensemble.trees.matrix import as_matrix
from ensemble.trees.predict import ALL_NUMBERS, find_leaves
from ensemble.trees.state import Floats, Records

Indices = NDArray[np.intp]


class Bounds(NamedTuple):
    """`low < x <= high`, or x is NaN if `missing`."""

    low: float = -math.inf
    high: float = math.inf
    missing: bool = True


@dataclass(frozen=True)
class Rule:
    """The box of feature space that a node covers. `str(rule)` puts it in words.

    Attributes:
        bounds: For each feature that the path to the node tests, its `Bounds`.
        names: The features' names.
        incomplete: The features that had missing values in training; the text mentions only theirs.

    Examples:
        >>> from ensemble.trees.tree import Bounds, Rule
        >>> print(Rule({0: Bounds(4.0, 5.0)}, ["age"]))
        4 < age <= 5
    """

    bounds: dict[int, Bounds]
    names: Sequence[str]
    incomplete: frozenset[int] = frozenset()

    def __str__(self) -> str:
        return " and ".join(map(self._condition, sorted(self.bounds))) or "all rows"

    def _condition(self, j: int) -> str:
        (low, high, missing), name = self.bounds[j], self.names[j]
        if low == math.inf:
            return f"{name} is missing"
        if low == -math.inf:
            text = f"{name} <= {_number(high)}" if high < math.inf else f"{name} is present"
        elif high == math.inf:
            text = f"{name} > {_number(low)}"
        else:
            text = f"{_number(low, high)} < {name} <= {_number(high, low)}"
        return f"({text} or missing)" if missing and j in self.incomplete else text


def _number(x: float, unlike: float = math.nan) -> str:
    """Five digits, all those before the point, and more if needed to differ from `unlike`."""
    digits = len(f"{abs(x):.0f}") + 1 if 1e4 <= abs(x) < 1e16 else 5
    while digits < 17 and f"{x:.{digits}g}" == f"{unlike:.{digits}g}":
        digits += 1
    return f"{x:.{digits}g}"


class Tree:
    r"""A binary tree in flat arrays with one entry per node. Node 0 is the root.

    A row goes to `left` if its value of `feature` is at most `threshold`, else to `right`. NaN goes
    left where `missing_left`: the better side if training rows were missing there, else the child
    with more weight.

    Attributes:
        value: Each node's prediction: a mean, class shares of shape `(nodes, K)`, or a boosting
            step before the learning rate.
        depth: The length of the longest path from the root.
        names: The features' names.

    Examples:
        >>> from ensemble import DecisionTreeRegressor
        >>> tree = DecisionTreeRegressor().fit([[1], [2], [3]], [5, 5, 8]).tree_
        >>> tree.feature, tree.threshold, tree.value
        (array([ 0, -1, -1]), array([2.5, nan, nan]), array([6., 5., 8.]))
        >>> print(tree)
        if x0 <= 2.5:
            5
        else:
            8
    """

    value: Floats
    names: Sequence[str] = ()
    incomplete: frozenset[int] = frozenset()

    def __init__(self, nodes: Records, depth: int, facts: Floats, G: Floats) -> None:
        self.nodes, self.depth, self._facts, self._G = nodes, depth, facts, G

    @property
    def G(self) -> Floats:
        r"""Each node's sum of gradients. For CART, $g_i = -\omega_i y_i$, with classes one-hot."""
        return self._G if len(self._G) else -(self.value.T * self.H).T

    @property
    def H(self) -> Floats:
        """Each node's sum of Hessians. For CART, its weight."""
        return self._facts[2]

    @property
    def gain(self) -> Floats:
        """What each node's split gains; 0 for a leaf."""
        return self._facts[1]

    def _drop_sums(self) -> None:
        """Save a forest's memory: a CART tree can recover `G` from its values."""
        self._G = np.empty(0)

    @property
    def node_count(self) -> int:
        """The number of nodes, leaves included."""
        return len(self.nodes)

    @property
    def is_leaf(self) -> NDArray[np.bool_]:
        """Whether each node is a leaf."""
        return self.nodes["left"] == np.arange(len(self.nodes))

    @property
    def n_leaves(self) -> int:
        """The number of leaves."""
        return (len(self.nodes) + 1) // 2

    @property
    def feature(self) -> Indices:
        """The feature that each node tests; -1 for a leaf."""
        return np.where(self.is_leaf, -1, self.nodes["column"].astype(np.intp) // 2)

    @property
    def threshold(self) -> Floats:
        """Each node's threshold; NaN for a leaf, infinity where only missing values go right."""
        s = self.nodes["threshold"]
        return np.where(self.is_leaf, np.nan, np.where(s == ALL_NUMBERS, np.inf, s))

    @property
    def left(self) -> Indices:
        """Each node's left child; -1 for a leaf."""
        return np.where(self.is_leaf, -1, self.nodes["left"].astype(np.intp))

    @property
    def right(self) -> Indices:
        """Each node's right child; -1 for a leaf."""
        return np.where(self.is_leaf, -1, self.left + 1)

    @property
    def missing_left(self) -> NDArray[np.bool_]:
        """Whether each node sends NaN to the left."""
        return self.nodes["column"] % 2 == 0

    @property
    def count(self) -> Indices:
        """The number of training rows of positive weight in each node."""
        return self._facts[0].astype(np.intp)

    def apply(self, X: ArrayLike) -> Indices:
        """The leaf that each row of `X` falls in."""
        table = np.asarray(X)
        table = table if table.dtype == np.float32 else table.astype(np.float64, copy=False)
        if table.ndim != 2 or table.shape[1] != len(self.names):
            raise ValueError(f"X must have shape (rows, {len(self.names)}); got {table.shape}.")
        rows = np.arange(len(table), dtype=np.uint32)
        leaf = np.empty_like(rows)
        find_leaves(self.nodes, self.depth, as_matrix(table), table.shape[1], rows, leaf)
        return leaf.astype(np.intp)

    def predict(self, X: ArrayLike) -> Floats:
        """The value of the leaf that each row of `X` falls in."""
        return self.value[self.apply(X)]

    def gain_by_feature(self) -> Floats:
        """The total gain of the splits on each feature."""
        return np.bincount(self.nodes["column"] // 2, self.gain, len(self.names)).astype(float)

    def walk(self) -> Iterator[tuple[int, int, Rule]]:
        """Each node's number, depth and `Rule`: parents before children, left before right."""
        pending: list[tuple[int, int, dict[int, Bounds]]] = [(0, 0, {})]
        while pending:
            t, depth, bounds = pending.pop()
            yield t, depth, Rule(bounds, self.names, self.incomplete)
            j, s, left, missing_left = self._test(t)
            if left != t:
                low, high, missing = bounds.get(j, Bounds())
                below = Bounds(low, min(s, high), missing and missing_left)
                above = Bounds(s, high, missing and not missing_left)
                pending.append((left + 1, depth + 1, bounds | {j: above}))
                pending.append((left, depth + 1, bounds | {j: below}))

    def _test(self, t: int) -> tuple[int, float, int, bool]:
        s, column, left = self.nodes[t].item()
        return column // 2, s if s < ALL_NUMBERS else math.inf, left, column % 2 == 0

    def to_text(self, describe: Callable[[Any], str] | None = None) -> str:
        """The tree as nested if-then rules. `describe` turns a leaf's value into words."""
        describe = describe or (lambda value: ", ".join(map(_number, np.atleast_1d(value))))
        lines = []
        for t, depth, _ in self.walk():
            if t > 0 and t % 2 == 0:
                lines.append("    " * (depth - 1) + "else:")
            j, s, left, missing_left = self._test(t)
            test = Rule({j: Bounds(high=s, missing=missing_left)}, self.names, self.incomplete)
            lines.append("    " * depth + (describe(self.value[t]) if left == t else f"if {test}:"))
        return "\n".join(lines)

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return f"<Tree of depth {self.depth} with {self.n_leaves} leaves>"
