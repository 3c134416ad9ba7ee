"""Threads: a pool for coarse work, and a board on which kernels share tasks of microseconds.

No sum is ever divided by the number of threads, so results do not depend on it.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from ensemble.jit import COMPILED, inline
from ensemble.trees.instructions import atomic_add, atomic_read, atomic_write, give_way

Board = NDArray[np.int64]
Item = TypeVar("Item")
Result = TypeVar("Result")

# The board's cells. STAGE and ARGUMENTS say what the tasks are about. PATIENCE is how long an idle
# member looks for more, and cell PRESENT + m says whether member m is still there.
UNCLAIMED, FINISHED, TAKEN_FROM_END, N_TASKS, STAGE, ARGUMENTS, PATIENCE, PRESENT = range(8)
SPINS = 20_000  # after so many looks, a member offers its core to other threads at each look
BETWEEN_JOBS = SPINS + 2000  # about a millisecond


class Threads:
    """`count` threads for the length of a `with` block, so that none outlives a fit or a fork."""

    def __init__(self, count: int = 1) -> None:
        self.count = count if COMPILED else 1
        self._pool = ThreadPoolExecutor(count) if self.count > 1 else None
        self._board = np.zeros(PRESENT + self.count, np.int64)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._pool:
            self._board[PATIENCE] = 0
            self._pool.shutdown(cancel_futures=True)

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """The results in order. Only a few items wait at a time, so that Ctrl-C acts promptly."""
        if not self._pool:
            yield from map(function, items)
            return
        pending: deque[Future[Result]] = deque()
        for item in items:
            pending.append(self._pool.submit(function, item))
            if len(pending) > 8 * self.count:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()

    def each(self, function: Callable[[Item], object], items: Iterable[Item]) -> None:
        """Call `function` on every item. The caller works too, and need not wait for a wake-up."""
        remaining = iter(list(items))  # a list's iterator gives each item to one thread
        self._board[PATIENCE] = 0

        def drain() -> None:
            for item in remaining:
                function(item)

        helpers = [self._pool.submit(drain) for _ in range(1, self.count)] if self._pool else []
        try:
            drain()
        finally:
            deque(remaining, maxlen=0)  # after an error or Ctrl-C, nothing more starts
        for helper in helpers:
            if not helper.cancel():
                helper.result()

    def team(self, job: Callable[..., Result], *args: Any) -> Result:
        """Run `job(*args, board, member)` on every thread. Member 0, the caller, leads.

        Waking a thread can take longer than a small tree, so members stay on for the next call,
        which must be to the same job with arguments of the same types.
        """
        board = self._board
        if not self._pool:
            return job(*args, board, 0)
        try:
            board[PATIENCE] = 2**62
            for member in range(1, self.count):
                if not board[PRESENT + member]:
                    board[PRESENT + member] = 1
                    self._pool.submit(job, *args, board, member)
            return job(*args, board, 0)
        finally:
            board[PATIENCE] = BETWEEN_JOBS


@inline
def post_tasks(board: Board, stage: int, n_tasks: int) -> None:
    """Offer every task but the first, which is the leader's."""
    if n_tasks > 1:
        board[STAGE], board[N_TASKS] = stage, n_tasks
        board[FINISHED] = board[TAKEN_FROM_END] = 0
        atomic_write(board, UNCLAIMED, n_tasks - 1)


@inline
def claim_task(board: Board) -> int:
    """A member's next task, or -1. They count down and the leader up, to keep caches warm."""
    if atomic_add(board, UNCLAIMED, -1) <= 0:
        return -1
    return board[N_TASKS] - 1 - atomic_add(board, TAKEN_FROM_END, 1)


@inline
def lead_task(board: Board, task: int, n_tasks: int) -> bool:
    """Claim `task` for the leader, who has done those before it, or wait until the rest are done.

    The leader never waits for a member that has not turned up.
    """
    if task == 0 or n_tasks == 1:
        return task < n_tasks
    if atomic_add(board, UNCLAIMED, -1) > 0:
        return True
    spins = 0
    while atomic_read(board, FINISHED) < n_tasks - task:
        spins += 1
        if spins > 1_000_000:
            give_way()
    return False


@inline
def await_posting(board: Board, member: int) -> bool:
    """Wait for tasks, and return False on leaving the team."""
    spins = 0
    while atomic_read(board, UNCLAIMED) <= 0:
        spins += 1
        if spins > atomic_read(board, PATIENCE):
            atomic_write(board, PRESENT + member, 0)
            return False
        if spins > SPINS:
            give_way()
    return True
