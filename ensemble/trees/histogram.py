"""The histogram search: sum the rows by bin, then try a threshold between every two bins."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ensemble.jit import inline, spliced
from ensemble.jit.instructions import add_lanes, prefetch
from ensemble.trees.gain import node_score
from ensemble.trees.scan import (
    add_gains,
    choose_candidate,
    part_of,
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

Bins = NDArray[np.uint8]
Lanes = tuple[float, float, float, float]

BINS = 257  # one more than needed, or every feature's bin 0 would compete for one line of cache
LANES = 4  # a bin's sums: G, H, the number of rows, and |g|, which sizes the rounding error
WIDEST = 32  # the most histograms that one pass over the rows fills
AHEAD = 24  # how many rows ahead to ask memory for
LARGE = 8192  # from this many rows on, a histogram is the sum of two halves' histograms

# Features with few bins share a byte and a histogram, with a cell for each combination of their
# bins. A row's cell is the sum of bin * stride over the bundle. Most bundles hold one feature.
FEATURE = record(n_bins=np.intp, bundle=np.intp, stride=np.intp)
BUNDLE = record(first=np.intp, last=np.intp, n_cells=np.intp)  # it holds features[first:last]


class HistogramSearch(NamedTuple):
    by_row: Bins  # (groups, n, bundles in a group), with `n_bins` for a missing value's bin
    by_column: Bins  # (d, n), with 255 for a missing value
    features: Records  # a FEATURE for each
    bundles: Records  # a BUNDLE for each
    unbundled: Floats  # (threads, bins, lanes)
    second_half: Floats  # (bundles, bins, lanes)


def empty_histograms(*counts: int) -> Floats:
    """They start on a cache line, so that no bin straddles two."""
    size = math.prod(counts) * BINS * LANES
    cells = np.empty(size + 8)
    start = -cells.ctypes.data % 64 // 8
    return cells[start : start + size].reshape(*counts, BINS, LANES)


@inline
def read_row(bins: Bins, g: Floats, h: Floats, rows: Rows, position: int) -> tuple[int, Lanes]:
    """A row's number, and what it adds to its bins. It also asks memory for a later row."""
    last, width = len(rows) - 1, bins.shape[1]
    later = signed(rows[unsigned(min(position + AHEAD, last))])
    prefetch(bins, later * width)
    prefetch(bins, later * width + width - 1)  # a row may span two cache lines
    prefetch(g, later)
    prefetch(h, later)
    i = rows[unsigned(min(position, last))]
    return i, (g[i], h[i], 1.0, abs(g[i]))


@inline
def add_to_bins(histograms: Floats, bins: Bins, i: int, first: int, row: Lanes) -> None:
    """`histograms[j, bins[i, first + j]] += row` for every j.

    Four bins are read at once, since on some processors a read waits for the write before it.
    """

    def bin_of(j: int) -> int:
        return signed(bins[i, unsigned(first + j)])

    width = len(histograms)
    for j in range(0, WIDEST, 4):  # a loop of known length unrolls
        if j + 4 > width:
            break
        for step, b in enumerate((bin_of(j), bin_of(j + 1), bin_of(j + 2), bin_of(j + 3))):
            add_lanes(histograms, ((j + step) * BINS + b) * LANES, row)
    for j in range(width & ~3, width):
        add_lanes(histograms, (j * BINS + bin_of(j)) * LANES, row)


@inline
def build_histograms(
    histograms: Floats,
    bins: Bins,
    first: int,
    rows: Rows,
    g: Floats,
    h: Floats,
) -> None:
    """Add each row's g and h to its bin of every feature from `first` on."""
    i, row = read_row(bins, g, h, rows, 0)
    for position in range(len(rows)):
        following = read_row(bins, g, h, rows, position + 1)  # a turn ahead
        add_to_bins(histograms, bins, i, first, row)
        i, row = following


@inline
def add_histogram(total: Floats, part: Floats) -> None:
    for b in range(len(total)):
        add_lanes(total, b * LANES, (part[b, 0], part[b, 1], part[b, 2], part[b, 3]))


@inline
def subtract_histogram(parent: Floats, child: Floats) -> None:
    """Turn the parent's histogram into the other child's, without looking at a single row."""
    for b in range(len(parent)):
        negated = (-child[b, 0], -child[b, 1], -child[b, 2], -child[b, 3])
        add_lanes(parent, b * LANES, negated)


@inline
def running_bin_sums(histogram: Floats, sums: Sums) -> tuple[int, float]:
    """Note the sums after each bin that holds rows. Return their number, and the sum of |g|."""
    m = 0
    for b in range(len(histogram)):
        sums.bins[unsigned(m)] = b
        m += signed(np.float64(histogram[b, 2]).view(np.int64) > 0)  # quicker on the count's bits
    G = H = n = size = 0.0
    for c in range(m):
        b = unsigned(sums.bins[c])
        G, H = G + histogram[b, 0], H + histogram[b, 1]
        n, size = n + histogram[b, 2], size + histogram[b, 3]
        sums.G_left[c], sums.H_left[c], sums.n_left[c] = G, H, n
    return m, size


@inline
def scan_histogram(histogram: Floats, split: Any, rules: Any, sums: Sums) -> None:
    """Write to `split` the best split between two bins."""
    split.gain, split.tolerance = -math.inf, 0.0
    m, size = running_bin_sums(histogram, sums)
    if m < 2:
        return
    G, H, n = sums.G_left[m - 1], sums.H_left[m - 1], signed(sums.n_left[m - 1])
    n_missing = signed(histogram[len(histogram) - 1, 2])
    whole = Whole(G, H, n, G - sums.G_left[m - 2], H - sums.H_left[m - 2], n_missing)
    noise = 1e-24 * node_score(size, H, rules.l2) + rounding_error(G, H, rules)
    add_gains(sums, m - 1, whole, rules.l2, 1.0, True)
    best = choose_candidate(split, sums, m - 1, whole, rules, noise)
    if best >= 0:
        split.below, split.above = sums.bins[best], sums.bins[best + 1]


@inline
def clear(histogram: Floats) -> None:
    for b in range(len(histogram)):
        histogram[b, 0] = histogram[b, 1] = histogram[b, 2] = histogram[b, 3] = 0.0


@spliced
def unbundle(joint: Floats, feature: Any, room: Floats) -> Floats:
    """One feature's histogram: its bundle's, summed over the bins of the other features."""
    histogram, c = room[: feature.n_bins + 1], 0
    if len(histogram) == len(joint):
        return joint
    clear(histogram)
    while c < len(joint):
        for b in range(len(histogram)):
            for _ in range(feature.stride):
                add_lanes(
                    histogram, b * LANES, (joint[c, 0], joint[c, 1], joint[c, 2], joint[c, 3])
                )
                c += 1
    return histogram


@inline
def smaller_child(state: State) -> int:
    """The child that did not inherit its parent's histograms."""
    return RIGHT if state.family[LEFT].slot == state.family[PARENT].slot else LEFT


@inline
def count_halves(state: State) -> int:
    """It depends on the rows alone, so that sums do not depend on the number of threads."""
    return 2 if size_of(state.family[smaller_child(state)]) >= LARGE else 1


@inline
def count_pieces(search: HistogramSearch, n_halves: int) -> int:
    """Each group of bundles is cut into as many pieces as gives every thread a task."""
    n_groups, n_threads = len(search.by_row), len(search.unbundled)
    return n_groups * -(-n_threads // (n_groups * n_halves))


@inline
def find_piece(search: HistogramSearch, piece: int, n_pieces: int) -> tuple[int, int, int]:
    """A piece's group, and the range of its bundles."""
    cuts, width = n_pieces // len(search.by_row), search.by_row.shape[2]
    group, cut = divmod(piece, cuts)
    first, last = group * width + width * cut // cuts, group * width + width * (cut + 1) // cuts
    return group, first, min(last, len(search.bundles))


@spliced
def build_piece(
    search: HistogramSearch, state: State, targets: Targets, task: int, n_tasks: int
) -> None:
    """Build some of the smaller child's histograms, from its rows or one half of them."""
    small, n_halves = state.family[smaller_child(state)], count_halves(state)
    half, piece = divmod(task, n_tasks // n_halves)
    group, first, last = find_piece(search, piece, n_tasks // n_halves)
    built = search.second_half if half else state.histograms[small.slot]
    for b in range(first, last):
        clear(built[b, : search.bundles[b].n_cells])
    bins, rows = search.by_row[group], part_of(rows_of(state, small), half, n_halves)
    offset = first - group * bins.shape[1]
    build_histograms(built[first:last], bins, offset, rows, targets.g[0], targets.h)


@spliced
def search_bundle(search: HistogramSearch, state: State, stage: int, b: int, member: int) -> None:
    """Get the larger child's histogram by subtraction, and scan both children's."""
    bundle, smaller = search.bundles[b], smaller_child(state)
    small, large = state.family[smaller], state.family[1 - smaller]
    built = state.histograms[small.slot, b, : bundle.n_cells]
    if stage == SEARCH and count_halves(state) == 2:
        add_histogram(built, search.second_half[b])
    if stage == SEARCH and large.open:
        subtract_histogram(state.histograms[large.slot, b, : bundle.n_cells], built)
    for side in (LEFT, RIGHT):
        for j in range(bundle.first, bundle.last):
            if state.drawn[side, j]:
                joint = state.histograms[state.family[side].slot, b, : bundle.n_cells]
                histogram = unbundle(joint, search.features[j], search.unbundled[member])
                sums = sums_of(state, member)
                scan_histogram(histogram, state.offers[side, j], state.rules[0], sums)


@inline
def divide_rows(search: HistogramSearch, state: State, count: int, step: int) -> None:
    """Hand `count` rows to the children, in order and without a branch.

    The children's sizes are known, so a second thread can work back from the end with `step` -1.
    """
    rows, split = rows_of(state, state.family[PARENT]), state.family[PARENT].split
    shift = signed(split.missing_left)  # adding 1 wraps the missing values round, from 255 to 0
    bins, last_left = search.by_column[split.feature], np.uint8(split.below + shift)
    out = state.rows[state.family[LEFT].start :]
    first, left, right = 0, 0, signed(split.n_left)
    if step < 0:
        first, left, right = len(rows) - 1, right - 1, len(rows) - 1
    for done in range(0, count, 64):
        start, size, sides = first + step * done, min(64, count - done), 0
        for bit in range(size):  # with no write between them, the reads overlap
            b = bins[rows[unsigned(start + step * bit)]]
            sides |= signed(np.uint8((b + shift) & 255) > last_left) << bit
        for bit in range(size):
            goes_right = sides >> bit & 1
            out[unsigned(right if goes_right else left)] = rows[unsigned(start + step * bit)]
            left, right = left + step * (1 - goes_right), right + step * goes_right


@inline
def count_tasks(search: HistogramSearch, state: State, stage: int) -> int:
    """A large child is built in a stage of its own. A small one is built where it is scanned."""
    left, right, parent = state.family[LEFT], state.family[RIGHT], state.family[PARENT]
    if stage == DIVIDE:
        return 0 if parent.node == NOBODY else 1 if size_of(parent) < 2048 else 2
    if stage == SETTLE:
        in_halves = count_halves(state) == 2 and (left.open or right.open)
        return 2 * count_pieces(search, 2) if in_halves else 0
    return count_pieces(search, 1)


@inline
def do_task(
    search: HistogramSearch,
    state: State,
    targets: Targets,
    stage: int,
    task: int,
    n_tasks: int,
    member: int,
) -> None:
    if stage == DIVIDE:
        size = size_of(state.family[PARENT])
        if task == 0:
            divide_rows(search, state, size // n_tasks, 1)
        else:
            divide_rows(search, state, size - size // 2, -1)
    if stage == (SETTLE if count_halves(state) == 2 else SEARCH):
        build_piece(search, state, targets, task, n_tasks)
    if stage >= SEARCH:
        _, first, last = find_piece(search, task, n_tasks)
        for b in range(first, last):
            search_bundle(search, state, stage, b, member)
