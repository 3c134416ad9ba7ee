"""Threads that share a kernel's tasks."""

import time

import numpy as np
import pytest

from ensemble.jit.instructions import atomic_add, atomic_read, give_way
from ensemble.jit.team import PRESENT, team_kernel
from ensemble.jit.threads import Threads


@team_kernel
def count(task, _n_tasks, _member, times):
    atomic_add(times, task, 1)


@team_kernel
def meet(_task, _n_tasks, member, arrived, culprit):
    """Wait until two tasks are under way, which takes two threads. Then one of them may fail."""
    atomic_add(arrived, 0, 1)
    for _ in range(20_000_000):
        if atomic_read(arrived, 0) < 2:
            give_way()
    if member == culprit:
        raise ValueError


@pytest.mark.parametrize("n_threads", [1, 2, 5])
def test_each_task_runs_once(n_threads):
    with Threads(n_threads) as threads:
        for call in range(1000):
            times = np.zeros(20, np.int64)
            threads.team(count, call % 20, times)
            assert times.tolist() == [task < call % 20 for task in range(20)]


@pytest.mark.parametrize("culprit", [0, 1])
def test_an_error_in_either_thread_reaches_the_caller_and_the_team_goes_on(culprit):
    with Threads(2) as threads:
        with pytest.raises(RuntimeError, match="compiled task"):
            threads.team(meet, 2, np.zeros(1, np.int64), culprit)
        threads.team(meet, 2, np.zeros(1, np.int64), -1)


def test_an_idle_member_leaves_and_is_called_back():
    with Threads(2) as threads:
        threads.team(meet, 2, np.zeros(1, np.int64), -1)
        give_up = time.monotonic() + 120
        while threads._board[PRESENT + 1]:
            assert time.monotonic() < give_up
            time.sleep(0.01)
        with pytest.raises(RuntimeError):  # only the member fails
            threads.team(meet, 2, np.zeros(1, np.int64), 1)
