"""Threads: a pool for coarse work, which also staffs a team for fine work.

No sum is ever divided by the number of threads, so results do not depend on it.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Self, TypeVar

import numpy as np

from ensemble.jit import COMPILED
from ensemble.jit.team import PATIENCE, PRESENT, SPINS, serve

Item = TypeVar("Item")
Result = TypeVar("Result")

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

    def team(self, leader: Callable[..., Result], *args: Any) -> Result:
        """Call the kernel `leader(board, *args)`, while the other threads serve at the board.

        Waking a thread can take longer than a small tree, so they stay on for the next call.
        """
        board = self._board
        if not self._pool:
            return leader(board, *args)
        try:
            board[PATIENCE] = 2**62
            for member in range(1, self.count):
                if not board[PRESENT + member]:
                    board[PRESENT + member] = 1
                    self._pool.submit(serve, board, member)
            return leader(board, *args)
        finally:
            board[PATIENCE] = BETWEEN_JOBS
