"""From one feature's running sums to its best split: the part that both searches share.

Missing values sort last, so they start on the right of every candidate.
"""

import math
from typing import Any

from ensemble.jit import inline, spliced
from ensemble.jit.instructions import larger
from ensemble.trees.gain import TIE, entropy_gain, node_score, split_gain
from ensemble.trees.state import Floats, Rows, State, Sums, Whole, signed, unsigned


@spliced
def rows_of(state: State, bud: Any) -> Rows:
    return state.rows[bud.start : bud.stop]


@spliced
def draws_of(state: State, bud: Any) -> Any:
    """The places in `state.features` of those that a child is searching."""
    return state.shuffled[bud.node % 2, bud.first_draw : bud.last_draw]


@inline
def size_of(bud: Any) -> int:
    return signed(bud.stop - bud.start)


@spliced
def part_of(rows: Rows, part: int, n_parts: int) -> Rows:
    return rows[len(rows) * part // n_parts : len(rows) * (part + 1) // n_parts]


@inline
def sums_of(state: State, member: int) -> Sums:
    room, counts = state.sums[member], state.counts[member]
    return Sums(room[0], room[1], counts[0], counts[1], room[2:])


@inline
def add_gains(
    sums: Sums,
    m: int,
    whole: Whole,
    l2: float,
    times: float,
    first: bool,
) -> None:
    """Score m candidates, with any missing values on each side in turn."""
    G_left, H_left, G, H = sums.G_left, sums.H_left, whole.G, whole.H
    for side in range(1 + (whole.n_missing > 0)):
        gains = sums.gains[side]
        G_moved, H_moved = side * whole.G_missing, side * whole.H_missing
        for c in range(m):
            G_L, H_L = G_left[c] + G_moved, H_left[c] + H_moved
            gain = times * split_gain(G_L, H_L, G, H, l2)
            gains[c] = gain if first else gains[c] + gain


@inline
def add_entropy_gains(sums: Sums, m: int, whole: Whole, first: bool) -> None:
    """Apart from `add_gains`, or the compiler would take the parent's logarithm for every scan."""
    for side in range(1 + (whole.n_missing > 0)):
        for c in range(m):
            G_L = sums.G_left[c] + side * whole.G_missing
            H_L = sums.H_left[c] + side * whole.H_missing
            gain = entropy_gain(-G_L, H_L, -whole.G, whole.H)
            sums.gains[side, c] = gain if first else sums.gains[side, c] + gain


@inline
def rounding_error(G: float, H: float, rules: Any) -> float:
    """How much of a gain may come from subtracting the parent's score."""
    return 1e-13 * (H if rules.entropy else node_score(G, H, rules.l2))


@inline
def largest(gains: Floats, count: int) -> float:
    top = -math.inf
    for c in range(count):
        top = larger(top, gains[c])
    return top


@inline
def forbid_small_leaves(gains: Floats, sums: Sums, m: int, fewest: int, most: int) -> None:
    for c in range(m):
        if sums.n_left[c] >= fewest:
            break
        gains[c] = -math.inf
    for c in range(m - 1, -1, -1):
        if sums.n_left[unsigned(c)] <= most:
            break
        gains[unsigned(c)] = -math.inf


@inline
def choose_candidate(split: Any, sums: Sums, m: int, whole: Whole, rules: Any, noise: float) -> int:
    """Return the candidate that replaces `split`, or -1. Of equal gains, the lowest wins."""
    missing, smallest, top = whole.n_missing > 0, rules.min_samples_leaf, -math.inf
    for side in range(1 + missing):
        gains, n_moved = sums.gains[side], side * whole.n_missing
        forbid_small_leaves(gains, sums, m, smallest - n_moved, whole.n - smallest - n_moved)
        top = max(top, largest(gains, m))
    if not top > split.gain + split.tolerance:
        return -1
    split.gain, split.tolerance = top, TIE * abs(top) + noise
    good_enough = top - split.tolerance
    best, moved = m, 0
    for side in range(1 + missing):
        gains, lowest = sums.gains[side], best
        for c in range(best):  # without an early exit, this runs on vectors
            lowest = min(lowest, c if gains[c] >= good_enough else m)
        if lowest < best:
            best, moved = lowest, side
    best = min(best, m - 1)
    split.position = sums.n_left[best]
    split.n_left = split.position + moved * whole.n_missing
    split.saw_missing, split.missing_left = missing, moved == 1
    return best
