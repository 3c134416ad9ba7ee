"""The compiled loop that grows a tree, with any search."""

import math
from typing import Any

from ensemble.jit import compiled_as, inline, lean_kernel
from ensemble.jit.jobs import Job, job_maker
from ensemble.jit.team import Board, run_tasks
from ensemble.trees import exact, histogram, ranked
from ensemble.trees.gain import TIE, threshold_between
from ensemble.trees.matrix import Matrix, cell
from ensemble.trees.predict import ALL_NUMBERS
from ensemble.trees.scan import draws_of, part_of, rows_of, size_of
from ensemble.trees.state import (
    CLOSE,
    DIVIDE,
    LEFT,
    NOBODY,
    PARENT,
    RIGHT,
    SEARCH,
    SEARCH_AGAIN,
    SETTLE,
    Floats,
    Records,
    Rows,
    State,
    Targets,
    signed,
)

Search = exact.ExactSearch | ranked.RankedSearch | histogram.HistogramSearch
MODULES = {
    exact.ExactSearch: exact,
    ranked.RankedSearch: ranked,
    histogram.HistogramSearch: histogram,
}

DONE, PAUSED, FULL = range(3)
PAUSE_AFTER = 50_000_000  # cells visited; Python can see a Ctrl-C only between calls


def _method(name: str) -> Any:
    """The function of this name in the module that defines the type of its first argument."""

    @compiled_as(lambda search, *_: getattr(MODULES[search.instance_class], name))
    def method(search: Search, *args: Any) -> Any:
        return getattr(MODULES[type(search)], name)(search, *args)

    return method


count_tasks, search_task = _method("count_tasks"), _method("do_task")


@job_maker
def tree_job(
    task: int,
    n_tasks: int,
    member: int,
    search: Search,
    state: State,
    targets: Targets,
    w: Floats,
) -> None:
    stage = state.progress[0].stage
    if stage == CLOSE:
        close_leaves(state, targets, w, task, n_tasks)
    else:
        search_task(search, state, targets, stage, task, n_tasks, member)


@inline
def begin(state: State, rows: Rows, seed: int, min_gain: float) -> None:
    """Forget the last tree, and give the next one its rows and random numbers."""
    progress = state.progress[0]
    progress.n_nodes = progress.n_waiting = progress.n_slots = progress.depth = 0
    progress.random, state.rules[0].min_gain = seed % 2147483646 + 1, min_gain
    for position in range(len(rows)):
        state.rows[position] = rows[position]
    for slot in range(len(state.slots)):
        state.slots[slot] = slot
    for place in range(len(state.features)):
        state.shuffled[0, place] = state.shuffled[1, place] = place


@lean_kernel
def grow(
    board: Board,
    search: Search,
    state: State,
    targets: Targets,
    start: tuple[Rows, Floats, int, float],
    fresh: bool,
) -> int:
    """Split leaves until none may split. To go on after PAUSED or FULL, call it not `fresh`."""
    rows, w, seed, min_gain = start
    job = tree_job((search, state, targets, w))
    if fresh:
        begin(state, rows, seed, min_gain)
    progress, rules, effort = state.progress[0], state.rules[0], 0
    while progress.n_nodes == 0 or (
        progress.n_waiting > 0 and progress.n_nodes < 2 * rules.max_leaf_nodes - 1
    ):
        if progress.n_slots == len(state.slots):
            return FULL
        if effort > PAUSE_AFTER:
            return PAUSED
        if progress.n_nodes == 0:
            add_root(state, len(rows))
        else:
            next_to_split(state)
            add_children(state)
        effort += size_of(state.family[PARENT]) * state.drawn.shape[1] * len(targets.g)
        find_splits(search, state, board, job)
        for side in range(min(progress.n_nodes, 2)):
            queue_or_close(state, targets, state.family[side])
    progress.stage = CLOSE
    run_tasks(board, job, len(state.totals))
    return DONE


@inline
def next_to_split(state: State) -> None:
    """Take the newest waiting leaf or, under a leaf budget, the oldest with the largest gain."""
    progress, waiting = state.progress[0], state.waiting
    progress.n_waiting -= 1
    chosen = progress.n_waiting
    if state.rules[0].best_first:
        for place in range(progress.n_waiting - 1, -1, -1):
            if waiting[place].split.gain >= (1 - TIE) * waiting[chosen].split.gain:
                chosen = place
    state.family[PARENT] = waiting[chosen]
    for place in range(chosen, progress.n_waiting):
        waiting[place] = waiting[place + 1]


@inline
def take_slot(state: State) -> int:
    state.progress[0].n_slots += 1
    return signed(state.slots[state.progress[0].n_slots - 1])


@inline
def add_leaf(state: State, side: int, start: int, stop: int, depth: int, slot: int) -> None:
    progress, rules, bud = state.progress[0], state.rules[0], state.family[side]
    span = state.spans[progress.n_nodes]
    span.left, span.start, span.stop = progress.n_nodes, start, stop
    bud.node, bud.start, bud.stop, bud.depth, bud.slot = progress.n_nodes, start, stop, depth, slot
    bud.split.gain = -math.inf
    bud.open = depth < rules.max_depth and stop - start >= rules.min_samples_split
    progress.n_nodes += 1
    progress.depth = max(progress.depth, depth)


@inline
def add_root(state: State, n_rows: int) -> None:
    parent = state.family[PARENT]
    parent.node, parent.start, parent.stop, parent.slot = NOBODY, 0, len(state.leaf), NOBODY
    add_leaf(state, LEFT, 0, n_rows, 0, take_slot(state))
    state.family[RIGHT] = state.family[LEFT]
    state.family[RIGHT].open = False


@inline
def add_children(state: State) -> None:
    """Make the parent's split. The larger child inherits its slot."""
    progress, parent = state.progress[0], state.family[PARENT]
    state.spans[parent.node].left = progress.n_nodes
    state.splits[progress.n_nodes // 2] = parent.split
    start = (parent.start + len(state.leaf)) % len(state.rows)
    middle, stop, depth = start + parent.split.n_left, start + size_of(parent), parent.depth + 1
    larger_left, inherited, fresh = middle - start > stop - middle, parent.slot, take_slot(state)
    add_leaf(state, LEFT, start, middle, depth, inherited if larger_left else fresh)
    add_leaf(state, RIGHT, middle, stop, depth, fresh if larger_left else inherited)
    if progress.n_nodes >= 2 * state.rules[0].max_leaf_nodes - 1:
        state.family[LEFT].open = state.family[RIGHT].open = False


@inline
def find_splits(search: Search, state: State, board: Board, job: Job) -> None:
    """Hand the parent's rows to its children, and find the best split of each."""
    stage, n_drawn, n_features = DIVIDE, 0, len(state.features)
    while True:
        state.progress[0].stage = stage
        run_tasks(board, job, count_tasks(search, state, stage))
        if stage >= SETTLE:
            n_next = min(n_drawn + state.rules[0].max_features, n_features)
            searching = False
            for side in range(2):
                if stage >= SEARCH:
                    choose_feature(state, side)
                searching |= draw_features(state, side, n_drawn, n_next)
            if not searching:
                return
            n_drawn = n_next
        stage = min(stage + 1, SEARCH_AGAIN)


@inline
def draw_features(state: State, side: int, first: int, last: int) -> bool:
    """If a child still needs a split, draw more features for it without replacement."""
    progress, bud = state.progress[0], state.family[side]
    places, drawn = state.shuffled[bud.node % 2], state.drawn[side]
    for j in range(len(drawn)):
        drawn[j] = False
    searching = bud.open and bud.split.gain == -math.inf
    bud.first_draw, bud.last_draw = first, last if searching else first
    for draw in range(first, bud.last_draw):
        if last < len(places):
            progress.random = progress.random * 48271 % 2147483647  # Park and Miller's generator
            other = draw + (progress.random * (len(places) - draw) >> 31)
            places[draw], places[other] = places[other], places[draw]
        drawn[state.features[places[draw]]] = True
    return bud.last_draw > first


@inline
def choose_feature(state: State, side: int) -> None:
    """Keep the best of the features' splits. Of equal gains, the first feature wins."""
    offers, bud, top, best = state.offers[side], state.family[side], -math.inf, len(state.features)
    places = draws_of(state, bud)
    for place in places:
        top = max(top, offers[state.features[place]].gain)
    if top > -math.inf:
        for place in places:
            offer = offers[state.features[place]]
            best = best if offer.gain + offer.tolerance < top else min(best, place)
        bud.split = offers[state.features[best]]
        bud.split.feature = state.features[best]


@inline
def queue_or_close(state: State, targets: Targets, bud: Any) -> None:
    """CART accepts a split that gains nothing, since its children may gain: think of XOR."""
    progress, gain, tolerance = state.progress[0], bud.split.gain, bud.split.tolerance
    if (
        gain > -math.inf
        and gain + tolerance >= state.rules[0].min_gain
        and (len(targets.y) > 0 or gain > tolerance)
    ):
        state.waiting[progress.n_waiting] = bud
        progress.n_waiting += 1
    else:
        progress.n_slots -= 1
        state.slots[progress.n_slots] = bud.slot


@inline
def close_leaves(state: State, targets: Targets, w: Floats, part: int, n_parts: int) -> None:
    """Label a part of each leaf's rows, and sum it afresh, without the scans' rounding errors."""
    totals, K = state.totals[part], len(targets.g)
    for t in range(state.progress[0].n_nodes):
        if state.spans[t].left == t:
            rows = part_of(rows_of(state, state.spans[t]), part, n_parts)
            for k in range(K):
                g, G, H, weight = targets.g[k], 0.0, 0.0, 0.0
                for position in range(len(rows)):
                    i = rows[position]
                    G, H, weight = G + g[i], H + targets.h_leaf[i], weight + w[i]
                    state.leaf[i] = t
                totals[t, k], totals[t, K], totals[t, K + 1] = G, H, weight


@lean_kernel
def finish(
    spans: Records,
    splits: Records,
    parts: Floats,
    highest: Matrix,
    lowest: Matrix,
    nodes: Records,
    facts: Floats,
    G: Floats,
) -> None:
    """Copy out the tree, from the leaves up, with each threshold in its feature's own units."""
    count, gain, H, totals, K = facts[0], facts[1], facts[2], parts[0], G.shape[1]
    for t in range(len(nodes) - 1, -1, -1):
        node, left = nodes[t], signed(spans[t].left)
        node.threshold, node.column, node.left, gain[t] = math.inf, 0, left, 0.0
        if left == t:
            for part in range(1, len(parts)):
                for k in range(K + 2):
                    totals[t, k] += parts[part, t, k]
        else:
            split = splits[left // 2]
            for k in range(K + 2):
                totals[t, k] = totals[left, k] + totals[left + 1, k]
            larger_left = totals[left, K + 1] > (1 + TIE) * totals[left + 1, K + 1]
            missing_left = split.missing_left if split.saw_missing else larger_left
            a, b = (
                cell(highest, split.below, split.feature),
                cell(lowest, split.above, split.feature),
            )
            node.threshold = min(threshold_between(a, b), ALL_NUMBERS)
            node.column, gain[t] = 2 * split.feature + (not missing_left), max(split.gain, 0.0)
        count[t], H[t] = size_of(spans[t]), totals[t, K]
        for k in range(K):
            G[t, k] = totals[t, k]
