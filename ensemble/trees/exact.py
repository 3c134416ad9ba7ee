"""The exact search: try a threshold between every two neighbouring values.

Each column is sorted once per fit. A split then partitions the sorted columns, keeping their order,
so a node's rows are a sorted slice of each. A column's entry is a row number and two flags.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ensemble.jit import inline, spliced
from ensemble.jit.threads import Threads
from ensemble.trees.gain import node_score
from ensemble.trees.matrix import Matrix, as_matrix
from ensemble.trees.scan import (
    add_entropy_gains,
    add_gains,
    choose_candidate,
    rounding_error,
    rows_of,
    size_of,
    sums_of,
)
from ensemble.trees.state import (
    DIVIDE,
    LEFT,
    NOBODY,
    PARENT,
    RIGHT,
    SEARCH,
    SETTLE,
    Floats,
    Records,
    Rows,
    State,
    Sums,
    Targets,
    Whole,
    record,
    signed,
    unsigned,
)

NEW_VALUE = 1 << 31  # this entry's value differs from the one before
MISSING = 1 << 30
ROW = MISSING - 1

# What the scans need to know of a child, for one class.
SUMMARY = record(
    centre=np.float64,  # G / H, if centring on it saves digits and leaves the gain as it is
    G=np.float64,  # after centring
    H=np.float64,
    times=np.float64,  # how often the class's gain counts
    noise=np.float64,  # a gain that rounding alone could give
)


class ExactSearch(NamedTuple):
    presorted: Rows  # (d, n)
    columns: Rows  # (d, n): the same entries, partitioned node by node
    spare: Rows  # (threads, n)
    goes_left: NDArray[np.uint8]  # (n,)
    summaries: Records  # (2, K): a SUMMARY of each child and class
    carried: Floats  # (threads, K, 4): a scan's G and H so far, and those of the missing values


def sorted_entries(X: NDArray[Any]) -> Rows:
    """For each column of `X`, its entries in order."""
    x = np.fmin(X.T, np.inf, order="C")  # NaN becomes infinity, which sorts fast
    entries = np.argsort(x, axis=1).astype(np.uint32)
    x.sort(axis=1)
    entries[:, 0] |= NEW_VALUE
    entries[:, 1:] |= (x[:, 1:] != x[:, :-1]) * np.uint32(NEW_VALUE)
    if np.isinf(x[:, -1]).any():
        entries |= np.isinf(x) * np.uint32(MISSING)
    return entries


def scan_room(K: int, n_threads: int) -> tuple[Records, Floats]:
    """A search's `summaries` and `carried`. Extra rows keep threads on separate cache lines."""
    return np.empty((2, K), SUMMARY), np.empty((n_threads, K + 4, 4))


class ExactColumns:
    """`X`, and a table of shape `(d, n)` that records the order of each column."""

    n_histograms = 0

    def __init__(self, X: NDArray[Any], threads: Threads) -> None:
        n, d = X.shape
        self.X = X
        self.matrix: Matrix = as_matrix(X)
        self.highest = self.lowest = self.matrix
        self.table = np.empty((d, n), np.uint32)
        width = max(1, 2**13 // n)
        threads.each(self._prepare, (slice(j, j + width) for j in range(0, d, width)))

    def _prepare(self, features: slice) -> None:
        raise NotImplementedError

    def _lend_table(self, last_use: bool) -> Rows:
        """The last search to use the table owns it, so that both are freed together."""
        table = self.table
        if last_use:
            del self.table
        return table

    def gaps(self, rows: Rows, j: int) -> tuple[Floats, Floats]:
        """The values on either side of each candidate threshold."""
        values = np.unique(self.X[rows, j]).astype(np.float64)
        return values[:-1], values[1:]


class SortedColumns(ExactColumns):
    """The columns of `X`, each sorted once."""

    n_row_lists = 1

    def _prepare(self, features: slice) -> None:
        self.table[features] = sorted_entries(self.X[:, features])

    def new_search(self, K: int, n_threads: int, last_use: bool) -> ExactSearch:
        n, table = len(self.X), self._lend_table(last_use)
        return ExactSearch(
            table,
            table if last_use else np.empty_like(table),
            np.empty((n_threads, n), np.uint32),
            np.empty(n, np.uint8),
            *scan_room(K, n_threads),
        )


@spliced
def column_of(search: ExactSearch, bud: Any, j: int) -> Rows:
    """A node's entries in order. One that holds every row needs no copy of its own."""
    whole_table = size_of(bud) == len(search.goes_left)
    return (search.presorted if whole_table else search.columns)[j, bud.start : bud.stop]


@inline
def running_sums(
    column: Rows,
    start: int,
    stop: int,
    g: Floats,
    h: Floats,
    centre: float,
    so_far: Any,
    sums: Sums,
) -> int:
    """Walk up a stretch of a column, note the sums below each new value, and count those."""
    G, H, c, entry = so_far[0], so_far[1], 0, column[start]
    for position in range(start, stop):
        i, entry = unsigned(entry & ROW), column[unsigned(position + 1)]
        G += g[i] - centre * h[i]
        H += h[i]
        sums.G_left[unsigned(c)] = G
        sums.H_left[unsigned(c)] = H
        sums.n_left[unsigned(c)] = position + 1
        c += signed(entry >= NEW_VALUE)  # equal values share a place
    so_far[0], so_far[1] = G, H
    return c


@inline
def sum_rows(entries: Rows, g: Floats, h: Floats, centre: float) -> tuple[float, float, float]:
    """The centred G, H, and the sum of |g|."""
    G = H = size = 0.0
    for position in range(len(entries)):
        i = unsigned(entries[position] & ROW)
        G, H, size = G + (g[i] - centre * h[i]), H + h[i], size + abs(g[i])
    return G, H, size


@spliced
def scan_column(
    column: Rows,
    targets: Targets,
    summary: Records,
    split: Any,
    rules: Any,
    carried: Floats,
    sums: Sums,
) -> None:
    """Write to `split` the column's best split. A stretch at a time, the sums stay in cache."""
    n = n_present = len(column)
    while n_present > 0 and column[unsigned(n_present - 1)] & MISSING:
        n_present -= 1
    split.gain, split.tolerance, end = -math.inf, 0.0, min(n_present, n - 1)
    start, whole = 0, Whole(0.0, 0.0, n, 0.0, 0.0, n - n_present)
    while start < end:
        stop, m, noise, first = min(start + len(sums.G_left), end), 0, 0.0, True
        for k in range(len(summary)):
            own, g, so_far = summary[k], targets.g[k], carried[k]
            if own.times == 0 or (not first and m == 0 and stop == end):
                continue
            if start == 0:
                so_far[0] = so_far[1] = 0.0
                so_far[2], so_far[3], _ = sum_rows(column[n_present:], g, targets.h, own.centre)
            m = running_sums(column, start, stop, g, targets.h, own.centre, so_far, sums)
            whole = Whole(own.G, own.H, n, so_far[2], so_far[3], n - n_present)
            if rules.entropy:
                add_entropy_gains(sums, m, whole, first)
            else:
                add_gains(sums, m, whole, rules.l2, own.times, first)
            noise, first = noise + own.noise, False
        if choose_candidate(split, sums, m, whole, rules, noise) >= 0:
            split.below = column[split.position - 1] & ROW
            split.above = column[split.position] & ROW
        start = stop


@inline
def partition_column(column: Rows, goes_left: NDArray[np.uint8], out: Rows, spare: Rows) -> None:
    """Deal the entries to `out` and `spare`. Both are written each time, to avoid a branch."""
    n_left = for_left = for_right = 0
    for position in range(len(column)):
        entry = signed(column[position])
        left = signed(goes_left[unsigned(entry & ROW)])
        out[unsigned(n_left)] = for_left = for_left | entry
        spare[unsigned(position - n_left)] = for_right = for_right | entry
        n_left += left
        for_left &= (left * NEW_VALUE) ^ NEW_VALUE  # a flag waits for the next entry on its side
        for_right &= left * NEW_VALUE


@inline
def send_rows(entries: Rows, rows: Rows, goes_left: NDArray[np.uint8], left: int) -> None:
    for position in range(len(entries)):
        i = unsigned(entries[position] & ROW)
        rows[position], goes_left[i] = i, left


@inline
def divide_rows(search: ExactSearch, state: State) -> None:
    """Decide each row's side, from its place in the column that was split."""
    bud, split = state.family[PARENT], state.family[PARENT].split
    if bud.node == NOBODY:
        for i in range(len(search.goes_left)):
            search.goes_left[i] = 0
        for position in range(state.family[LEFT].stop):
            search.goes_left[state.rows[position]] = 1
        return
    column = column_of(search, bud, split.feature)
    rows, n_below, n_left = rows_of(state, bud), signed(split.position), signed(split.n_left)
    n_present = len(column) - (n_left - n_below)  # any entries beyond are missing and go left
    send_rows(column[:n_below], rows, search.goes_left, 1)
    send_rows(column[n_present:], rows[n_below:], search.goes_left, 1)
    send_rows(column[n_below:n_present], rows[n_left:], search.goes_left, 0)


@inline
def is_pure(y: Floats, rows: Rows) -> bool:
    position = 1
    while position < len(rows) and y[rows[position]] == y[rows[0]]:
        position += 1
    return position == len(rows)


@inline
def summarise_child(summary: Records, state: State, targets: Targets, side: int) -> None:
    """Close a pure child. For any other, find what its scans need to know beforehand."""
    bud, rules = state.family[side], state.rules[0]
    rows, K = rows_of(state, bud), len(targets.g)
    if not bud.open or (len(targets.y) > 0 and is_pure(targets.y, rows)):
        bud.open = False
        return
    n_classes = last = 0
    for k in range(K):
        own, centre = summary[k], 0.0
        G, H, size = sum_rows(rows, targets.g[k], targets.h, 0.0)
        if abs(G) > 0.9 * size and H > 1e-100 and rules.l2 == 0 and K == 1:
            centre = G / H
            G = sum_rows(rows, targets.g[k], targets.h, centre)[0]
        own.centre, own.G, own.H = centre, G, H
        own.noise = 1e-26 * node_score(size, H, rules.l2) + rounding_error(G, H, rules)
        own.times = size > 0  # a class that is absent gains nothing
        if size > 0:
            n_classes, last = n_classes + 1, k
    bud.open = n_classes > 0
    if n_classes == 2 and not rules.entropy:  # two classes gain the same, so scan only one
        for k in range(K):
            summary[k].times = 2 * (k == last)


@spliced
def settle(summaries: Records, state: State, targets: Targets, task: int, n_tasks: int) -> None:
    """Summarise both children in one task, or one in each of two."""
    for side in range(task, 2, n_tasks):
        summarise_child(summaries[side], state, targets, side)


@spliced
def hand_down(search: ExactSearch, state: State, j: int, spare: Rows) -> None:
    """Give the children their parts of the parent's column j."""
    left, right, parent = state.family[LEFT], state.family[RIGHT], state.family[PARENT]
    if size_of(left) < size_of(parent):
        out = search.columns[j, left.start :]
        partition_column(column_of(search, parent, j), search.goes_left, out, spare)
    if right.open:
        out = search.columns[j, right.start : right.stop]
        for position in range(len(out)):
            out[position] = spare[position]


@inline
def count_shares(stage: int, n_rows: int, n_columns: int, n_threads: int) -> int:
    """Into how many tasks it pays to cut the work on a node's children."""
    cells = n_rows * n_columns
    if cells < 2000 or n_threads == 1:
        return 1
    return 2 if stage == SETTLE else min(n_columns, n_threads * min(1 + cells // 100_000, 8))


@inline
def count_tasks(search: ExactSearch, state: State, stage: int) -> int:
    n_rows = size_of(state.family[PARENT])
    if stage == DIVIDE:
        return signed(size_of(state.family[LEFT]) < n_rows)
    return count_shares(stage, n_rows, len(search.presorted), len(search.spare))


@inline
def do_task(
    search: ExactSearch,
    state: State,
    targets: Targets,
    stage: int,
    task: int,
    n_tasks: int,
    member: int,
) -> None:
    if stage == DIVIDE:
        divide_rows(search, state)
        return
    if stage == SETTLE:
        settle(search.summaries, state, targets, task, n_tasks)
        return
    d, rules, sums = len(search.presorted), state.rules[0], sums_of(state, member)
    for j in range(d * task // n_tasks, d * (task + 1) // n_tasks):
        if stage == SEARCH:
            hand_down(search, state, j, search.spare[member])
        for side in (LEFT, RIGHT):
            if state.drawn[side, j]:
                column, split = column_of(search, state.family[side], j), state.offers[side, j]
                summary, carried = search.summaries[side], search.carried[member]
                scan_column(column, targets, summary, split, rules, carried, sums)
