"""The exact search for nodes that draw few of the features: sort those, and leave the rest alone.

Each value is replaced by its rank once per fit. Small integers then sort in a pass or two.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ensemble.jit import inline, kernel
from ensemble.jit.instructions import prefetch
from ensemble.jit.threads import Threads
from ensemble.trees.exact import (
    MISSING,
    NEW_VALUE,
    ROW,
    ExactColumns,
    SortedColumns,
    count_shares,
    scan_column,
    scan_room,
    settle,
    sorted_entries,
)
from ensemble.trees.scan import draws_of, part_of, rows_of, size_of, sums_of
from ensemble.trees.state import (
    DIVIDE,
    LEFT,
    NOBODY,
    PARENT,
    RIGHT,
    SETTLE,
    Floats,
    Records,
    Rows,
    State,
    Targets,
    signed,
    unsigned,
)

Keys = NDArray[np.int64]  # rank << 32 | row

SPARSE = 6  # sorting one column of a node costs about as much as partitioning this many
FEW = 24  # so few keys are quicker to compare with each other than to deal into piles
DIGIT = 11  # the most bits that one pass sorts by


class RankedSearch(NamedTuple):
    ranks: Rows  # (d, n): how many distinct values are smaller, and the flag MISSING
    n_bits: NDArray[np.intp]  # (d,): the length of the highest rank
    keys: Keys  # (threads, 2, n)
    piles: Rows  # (threads, 2 ** DIGIT)
    column: Rows  # (threads, n)
    summaries: Records
    carried: Floats


@kernel
def write_ranks(entries: Rows, ranks: Rows, n_bits: NDArray[np.intp]) -> None:
    for j in range(len(entries)):
        rank = -1
        for entry in entries[j]:
            rank += entry >= NEW_VALUE
            ranks[j, unsigned(entry & ROW)] = rank | entry & MISSING
        n_bits[j] = math.frexp(rank)[1]


class RankedColumns(ExactColumns):
    """The columns of `X`, with each value replaced by its rank."""

    n_row_lists = 2

    def __init__(self, X: NDArray[Any], threads: Threads) -> None:
        self.n_bits = np.empty(X.shape[1], np.intp)
        super().__init__(X, threads)

    def _prepare(self, features: slice) -> None:
        entries = sorted_entries(self.X[:, features])
        write_ranks(entries, self.table[features], self.n_bits[features])

    def new_search(self, K: int, n_threads: int, last_use: bool) -> RankedSearch:
        n = len(self.X)
        return RankedSearch(
            self._lend_table(last_use),
            self.n_bits,
            np.empty((n_threads, 2, n), np.int64),
            np.empty((n_threads, 2**DIGIT), np.uint32),
            np.empty((n_threads, n), np.uint32),
            *scan_room(K, n_threads),
        )


def exact_columns(
    X: NDArray[Any], max_features: int, threads: Threads
) -> SortedColumns | RankedColumns:
    """The columns in the form that is quicker for nodes that draw `max_features` of them."""
    kind = RankedColumns if X.shape[1] >= SPARSE * max_features else SortedColumns
    return kind(X, threads)


@inline
def sort_few(keys: Keys, out: Keys) -> None:
    """A key's place is the number of smaller keys. Counting them takes no branch."""
    for position in range(len(keys)):
        place = 0
        for other in range(len(keys)):
            place += keys[other] < keys[position]
        out[unsigned(place)] = keys[position]


@inline
def sort_by_digit(keys: Keys, shift: int, piles: Rows, out: Keys) -> None:
    """Deal the keys into piles by one digit, keeping the order within each pile."""
    mask, start = len(piles) - 1, 0
    for digit in range(len(piles)):
        piles[digit] = 0
    for position in range(len(keys)):
        piles[unsigned(keys[position] >> shift & mask)] += 1
    for digit in range(len(piles)):
        piles[digit], start = start, start + piles[digit]
    for position in range(len(keys)):
        pile = unsigned(keys[position] >> shift & mask)
        out[piles[pile]] = keys[position]
        piles[pile] += 1


@inline
def sort_column(search: RankedSearch, rows: Rows, j: int, next_j: int, member: int) -> None:
    """Write a node's entries of feature j in order, as `scan_column` reads them: a radix sort.

    Meanwhile, memory fetches the ranks of the feature that comes next.
    """
    m, ranks, n_bits, column = len(rows), search.ranks[j], search.n_bits[j], search.column[member]
    keys, spare = search.keys[member, 0, :m], search.keys[member, 1, :m]
    for position in range(m):
        keys[position] = signed(ranks[rows[position]]) << 32 | rows[position]
        prefetch(search.ranks[next_j], rows[position])
    if m <= FEW:
        sort_few(keys, spare)
        keys = spare
    elif n_bits > 0:
        n_passes = -(-n_bits // (DIGIT if m > 1000 else 8 if m > 64 else 5))
        width = -(-n_bits // n_passes)
        for done in range(n_passes):
            sort_by_digit(keys, 32 + done * width, search.piles[member, : 1 << width], spare)
            keys, spare = spare, keys
    column[0] = keys[0] & ROW | keys[0] >> 32 & MISSING
    for position in range(m - 1):
        key, new = keys[position + 1], keys[position + 1] >> 32 != keys[position] >> 32
        column[position + 1] = key & ROW | key >> 32 & MISSING | new * NEW_VALUE


@inline
def divide_rows(search: RankedSearch, state: State) -> None:
    rows, split = rows_of(state, state.family[PARENT]), state.family[PARENT].split
    ranks, out = search.ranks[split.feature], state.rows[state.family[LEFT].start :]
    last_left, kept = ranks[split.below], MISSING * split.missing_left
    left, right = 0, signed(split.n_left)
    for position in range(len(rows)):
        rank = ranks[rows[position]]
        goes_left = (rank <= last_left) | (rank & kept > 0)
        out[unsigned(left if goes_left else right)] = rows[position]
        left, right = left + goes_left, right + 1 - goes_left


@inline
def count_tasks(search: RankedSearch, state: State, stage: int) -> int:
    parent = state.family[PARENT]
    if stage == DIVIDE:
        return signed(parent.node != NOBODY)
    n_drawn = min(state.rules[0].max_features, len(state.features))
    return count_shares(stage, SPARSE * size_of(parent), n_drawn, len(search.keys))


@inline
def do_task(
    search: RankedSearch,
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
    rules, sums, carried = state.rules[0], sums_of(state, member), search.carried[member]
    for side in (LEFT, RIGHT):
        rows, summary = rows_of(state, state.family[side]), search.summaries[side]
        column = search.column[member, : len(rows)]
        places = part_of(draws_of(state, state.family[side]), task, n_tasks)
        for turn, place in enumerate(places):
            j, following = state.features[place], places[min(turn + 1, len(places) - 1)]
            sort_column(search, rows, j, state.features[following], member)
            scan_column(column, targets, summary, state.offers[side, j], rules, carried, sums)
