"""Replace each value by the number of its bin, so that a feature has few thresholds to try."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ensemble.jit import inline, kernel
from ensemble.jit.threads import Threads
from ensemble.trees.gain import TIE
from ensemble.trees.histogram import BUNDLE, FEATURE, WIDEST, HistogramSearch, empty_histograms
from ensemble.trees.matrix import Matrix, as_matrix, cell
from ensemble.trees.state import Floats, Records, Rows, unsigned

Indices = NDArray[np.intp]

ROWS_PER_CELL = 256  # with fewer, taking a bundle apart costs more than filling it saves


@kernel
def equal_weight_cuts(weights: Floats, total: float, n_bins: int) -> Indices:
    """Cut a list of sorted values into bins of equal weight. Cut c falls after value c."""
    cuts, c, below = np.empty(n_bins - 1, np.intp), 0, weights[0]
    for b in range(1, n_bins):
        while below < (1 - TIE) * total * b / n_bins and c + 1 < len(weights):
            c += 1
            below += weights[c]
        cuts[b - 1] = c
    return cuts


def choose_cuts(values: Floats, weights: Floats, max_bins: int) -> Indices:
    """Equal-weight cuts, except that a frequent value or a remote cluster gets its own bin."""
    if len(values) <= max_bins:
        return np.arange(len(values) - 1)
    cuts, total = np.empty(0, np.intp), weights.sum()
    frequent = np.flatnonzero(weights > (1 + TIE) * total / max_bins)
    if len(frequent):  # such as the zero of a sparse column, which must not use up the bins
        frequent = frequent[np.argsort(-weights[frequent], kind="stable")]
        cuts = np.column_stack([frequent - 1, frequent]).ravel()[: max_bins // 2]
        rest = np.delete(weights, frequent).sum()
        weights = np.minimum(weights, rest / (max_bins - len(frequent)))
        total = weights.sum()
    even = equal_weight_cuts(weights, total, max_bins - len(cuts))
    if len(remote := widest_gaps(values, even)[: max_bins // 8]):
        cuts = np.append(cuts, remote)
        even = equal_weight_cuts(weights, total, max_bins - len(cuts))
    cuts = np.union1d(cuts, even)
    return cuts[(cuts >= 0) & (cuts < len(values) - 1)]


def widest_gaps(values: Floats, cuts: Indices) -> Indices:
    """The gaps between values that are wider than 32 typical bins, the widest first."""
    if len(cuts) < 2:
        return cuts[:0]
    with np.errstate(over="ignore"):
        gaps, widths = values[1:] - values[:-1], np.sort(values[cuts[1:]] - values[cuts[:-1]])
        wide = np.flatnonzero(gaps > 32 * (1 + TIE) * widths[len(widths) // 2])
    return wide[np.argsort(-gaps[wide], kind="stable")]


def distinct_values(x: NDArray[Any], w: Floats | None) -> tuple[Floats, Floats]:
    """A column's distinct values in order, and the weight of each. `None` weighs rows equally."""
    if w is None:
        values, weights = np.sort(x).astype(np.float64, copy=False), np.empty(len(x))
    else:
        order = np.argsort(np.fmin(x, np.inf))  # NaN would slow the sort
        values, weights = x[order].astype(np.float64, copy=False), w[order]
    count = merge_equal(values, weights, w is not None)
    return values[:count], weights[:count]


@kernel
def merge_equal(values: Floats, weights: Floats, weighted: bool) -> int:
    """Move the distinct values to the front, without NaN and those of no weight, and count them."""
    count, last, total = 0, math.nan, 0.0
    for i in range(len(values)):
        weight = weights[i] if weighted else 1.0
        if values[i] != last:
            if weight == 0 or math.isnan(values[i]):
                continue
            count, last, total = count + 1, values[i], 0.0
        total += weight
        values[unsigned(count - 1)], weights[unsigned(count - 1)] = last, total
    return count


def bundle_features(n_bins: Indices, max_cells: int) -> tuple[Records, Records]:
    """Let neighbouring features share a histogram, while their bins' combinations are few."""
    features: list[tuple[int, int, int]] = []
    bundles: list[tuple[int, int, int]] = []
    for j, count in enumerate(n_bins.tolist()):
        joins = bundles and bundles[-1][2] * (count + 1) <= max_cells
        first, _, stride = bundles.pop() if joins else (j, j, 1)
        features.append((count, len(bundles), stride))
        bundles.append((first, j + 1, stride * (count + 1)))
    return np.array(features, FEATURE), np.array(bundles, BUNDLE)


@inline
def find_bins(x: Floats, highest: Floats, bins: Rows) -> None:
    """For each x, the first bin that reaches it: binary searches, side by side and branch-free."""
    for i in range(len(x)):
        bins[i] = 0
    step = 128
    while step > 0:
        probe = highest[step - 1 :]
        for i in range(len(x)):
            bins[i] += step * (probe[bins[i]] < x[i])
        step //= 2


@kernel
def fill_bins(
    X: Matrix,
    highest: Floats,
    features: Records,
    start: int,
    stop: int,
    by_column: NDArray[np.uint8],
    by_row: NDArray[np.uint8],
) -> None:
    width, x, bins = by_row.shape[2], np.empty(256), np.empty(256, np.uint32)
    for first in range(start, stop, 256):
        size = min(256, stop - first)
        for j in range(len(by_column)):
            for i in range(size):
                x[i] = cell(X, first + i, j)
            find_bins(x[:size], highest[j], bins)
            n_bins, bundle, stride = features[j].n_bins, features[j].bundle, features[j].stride
            column, cells = by_column[j, first:], by_row[bundle // width, first:, bundle % width]
            for i in range(size):
                column[i] = 255 if math.isnan(x[i]) else bins[i]
                cells[i] += stride * min(column[i], n_bins)


class BinnedColumns:
    """The columns of `X` as bin numbers. Missing values have an extra bin, after the last."""

    n_row_lists = 2

    def __init__(self, X: NDArray[Any], w: Floats, max_bins: int, threads: Threads) -> None:
        n, d = X.shape
        weights = None if w.min() == w.max() else w
        self.X, self.matrix = X, as_matrix(X)
        self.n_bins = np.empty(d, np.intp)
        self._lowest, self._highest = np.full((d, 256), np.nan), np.full((d, 256), np.inf)
        self.lowest, self.highest = as_matrix(self._lowest.T), as_matrix(self._highest.T)
        threads.each(lambda j: self._choose_bins(j, weights, max_bins), range(d))

        self.features, self.bundles = bundle_features(self.n_bins, min(n // ROWS_PER_CELL, 256))
        self.n_histograms = count = len(self.bundles)

        # One pass builds the histograms of a group of bundles, whose bins lie side by side.
        n_groups = math.ceil(count / WIDEST)
        width = math.ceil(count / (n_groups + (-n_groups % threads.count if n_groups > 1 else 0)))
        self.by_row = np.zeros((math.ceil(count / width), n, width), np.uint8)
        self.by_column = np.empty((d, n), np.uint8)
        threads.each(self._fill, range(0, n, 2**14))

    def _choose_bins(self, j: int, w: Floats | None, max_bins: int) -> None:
        values, weights = distinct_values(self.X[:, j], w)
        cuts = choose_cuts(values, weights, max_bins)
        self.n_bins[j] = len(cuts) + 1
        self._highest[j, : len(cuts)] = values[cuts]
        self._lowest[j, 1 : len(cuts) + 1] = values[cuts + 1]

    def _fill(self, start: int) -> None:
        stop = min(start + 2**14, len(self.X))
        fill_bins(
            self.matrix, self._highest, self.features, start, stop, self.by_column, self.by_row
        )

    def new_search(self, K: int, n_threads: int, last_use: bool) -> HistogramSearch:
        room, half = empty_histograms(n_threads), empty_histograms(self.n_histograms)
        return HistogramSearch(self.by_row, self.by_column, self.features, self.bundles, room, half)

    def gaps(self, rows: Rows, j: int) -> tuple[Floats, Floats]:
        """The values on either side of each candidate threshold."""
        bins = np.unique(self.by_column[j, rows])
        return self._highest[j, bins[:-1]], self._lowest[j, bins[1:]]
