"""The grower: it owns the working arrays, and turns gradients and Hessians into a `Tree`."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ensemble.jit import version_for
from ensemble.jit.threads import Threads
from ensemble.trees.binning import BinnedColumns
from ensemble.trees.exact import SortedColumns
from ensemble.trees.gain import threshold_between
from ensemble.trees.growth import DONE, FULL, finish, grow
from ensemble.trees.histogram import empty_histograms
from ensemble.trees.predict import NODE, find_leaves
from ensemble.trees.ranked import RankedColumns
from ensemble.trees.state import BUD, PROGRESS, RULES, SPAN, SPLIT, Floats, Rows, State, Targets
from ensemble.trees.tree import Tree

Columns = SortedColumns | RankedColumns | BinnedColumns

UNLIMITED = 2**31
NO_Y = np.empty(0)
STRETCH = 512


class Rules(NamedTuple):
    """When to stop splitting, and how to score a split. Sizes count rows of positive weight."""

    max_depth: int = UNLIMITED
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    max_leaf_nodes: int = UNLIMITED
    max_features: int = UNLIMITED
    min_impurity_decrease: float = 0.0  # the least gain per unit of the sample's weight
    l2: float = 0.0
    entropy: bool = False


class Sample(NamedTuple):
    """The rows that a tree learns from. A bootstrap or a subsample is just a set of weights."""

    w: Floats
    rows: Rows  # those of positive weight
    others: Rows  # those of the rest that need a leaf
    weight: float

    @classmethod
    def of(cls, w: Floats, label_all: bool = True) -> "Sample":
        if w.min() > 0:
            rows, others = np.arange(len(w), dtype=np.uint32), np.empty(0, np.uint32)
        else:
            rows = np.nonzero(w > 0)[0].astype(np.uint32)
            others = np.nonzero(w == 0)[0].astype(np.uint32) if label_all else rows[:0]
        return cls(w, rows, others, float(w.sum()))


class Grower:
    """Grows one tree after another on the same columns.

    Args:
        columns: The features, sorted or ranked for the exact search, or binned for histograms.
        rules: The limits on a tree.
        K: The number of gradients per row: a classification tree's classes, else 1.
        threads: The threads that share the work on each tree.
        features: The features that trees may use, in the order that breaks ties; by default, all.
        last_use: Whether the first tree may use up `columns`, which saves memory.
        stretch: How many candidates a scan scores at a time.
    """

    def __init__(
        self,
        columns: Columns,
        rules: Rules,
        K: int = 1,
        threads: Threads | None = None,
        features: NDArray[np.intp] | None = None,
        last_use: bool = False,
        stretch: int = STRETCH,
    ) -> None:
        n, d = columns.X.shape
        self.columns, self.rules, self.threads = columns, rules, threads or Threads()
        self._kernel, self.last_use = grow, last_use
        self.features = np.arange(d) if features is None else features
        self.search = columns.new_search(K, self.threads.count, last_use)
        n_nodes = 2 * min(n, rules.max_leaf_nodes, 2 ** min(rules.max_depth, 31)) + 1
        n_slots = (
            min(rules.max_depth + 2, 8)
            if rules.max_leaf_nodes == UNLIMITED
            else min(rules.max_leaf_nodes + 1, 32)
        )
        n_parts = min(1 + n // (16_384 + 64 * n_nodes), 64)  # whatever the number of threads
        smallest_split = max(rules.min_samples_split, 2 * rules.min_samples_leaf)
        limits = (rules.max_depth, smallest_split, *rules[2:5], 0.0, rules.l2)
        self.state = State(
            rules=np.array([(*limits, rules.max_leaf_nodes < UNLIMITED, rules.entropy)], RULES),
            progress=np.zeros(1, PROGRESS),
            family=np.zeros(3, BUD),
            waiting=np.empty(n_slots, BUD),
            spans=np.empty(n_nodes, SPAN),
            splits=np.empty(n_nodes // 2, SPLIT),
            totals=np.empty((n_parts, n_nodes, K + 2)),
            rows=np.empty(columns.n_row_lists * n, np.uint32),
            leaf=np.zeros(n, np.uint32),
            slots=np.arange(n_slots, dtype=np.int32),
            histograms=empty_histograms(n_slots, columns.n_histograms),
            features=self.features,
            shuffled=np.empty((2, len(self.features)), np.intp),
            drawn=np.zeros((2, d), np.bool_),
            offers=np.zeros((2, d), SPLIT),
            sums=np.empty((self.threads.count, 4, stretch + 8)),
            counts=np.empty((self.threads.count, 2, stretch + 16), np.int32),
        )

    def grow(self, targets: Targets, sample: Sample, seed: int = 0) -> tuple[Tree, Rows]:
        """A tree without values, and every row's leaf, in an array that the next tree reuses."""
        min_gain = self.rules.min_impurity_decrease * sample.weight
        start, team = (sample.rows, sample.w, seed, min_gain), self.threads.team
        status = team(self._kernel, self.search, self.state, targets, start, True)
        if self._kernel is grow:  # a grower's trees all come with arrays of the same types
            self._kernel = version_for(grow, type(self.search))
        while status != DONE:
            if status == FULL:
                self._add_slots()
            status = team(self._kernel, self.search, self.state, targets, start, False)
        columns, state, K = self.columns, self.state, len(targets.g)
        if self.last_use:
            del self.search, self.state  # the tree can have their memory
        n_nodes, _, _, depth, _, _ = state.progress.item()
        nodes, facts, G = np.empty(n_nodes, NODE), np.empty((3, n_nodes)), np.empty((n_nodes, K))
        highest, lowest, leaf = columns.highest, columns.lowest, state.leaf
        finish(state.spans, state.splits, state.totals, highest, lowest, nodes, facts, G)
        if len(sample.others):
            find_leaves(nodes, depth, columns.matrix, columns.X.shape[1], sample.others, leaf)
        return Tree(nodes, depth, facts, G[:, 0] if K == 1 else G), leaf

    def _add_slots(self) -> None:
        old, n = self.state, len(self.state.slots)
        histograms = empty_histograms(2 * n, self.columns.n_histograms)
        histograms[:n] = old.histograms
        slots = np.append(old.slots, np.arange(n, 2 * n, dtype=np.int32))
        self.state = old._replace(
            waiting=np.tile(old.waiting, 2), slots=slots, histograms=histograms
        )


def scan_candidates(
    columns: Columns, rules: Rules, targets: Targets, rows: Rows
) -> Iterator[tuple[Floats, Floats]]:
    """For each feature, the thresholds and gains that the grower's scan finds in a node."""
    rules = Rules(1, min_samples_leaf=rules.min_samples_leaf, l2=rules.l2, entropy=rules.entropy)
    grower = Grower(
        columns,
        rules,
        len(targets.g),
        features=np.zeros(1, np.intp),
        stretch=max(len(rows), STRETCH),
    )
    sample = Sample(targets.h, rows, rows[:0], 0.0)
    for j in range(columns.X.shape[1]):
        grower.features[0] = j
        gains = grower.state.sums[0, 2:]  # the scan of a stump's root is the last to write here
        gains[:] = -math.inf
        grower.grow(targets._replace(y=NO_Y), sample)
        thresholds = np.array(list(map(threshold_between, *columns.gaps(rows, j))))
        best = gains[:, : len(thresholds)].max(axis=0)
        yield thresholds[best > -math.inf], best[best > -math.inf]
