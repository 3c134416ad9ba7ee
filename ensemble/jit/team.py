"""A board on which threads share tasks of microseconds, without returning to Python.

A leader posts a job and works through its tasks. Members claim what tasks they can.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ensemble.jit import inline, lean_kernel
from ensemble.jit.instructions import atomic_add, atomic_read, atomic_write, give_way
from ensemble.jit.jobs import Job, do_task, job_maker

Board = NDArray[np.int64]

# The board's cells. CODE and ARGUMENTS hold the job. PATIENCE is how often an idle member looks
# for more, and cell PRESENT + m says whether member m is still there.
UNCLAIMED, FINISHED, TAKEN_FROM_END, N_TASKS, CODE, ARGUMENTS, FAILED, PATIENCE, PRESENT = range(9)
SPINS = 20_000  # after so many looks, a waiting thread offers its core to others at each look


@inline
def run_tasks(board: Board, job: Job, n_tasks: int) -> None:
    """The leader counts up and the members down, which keeps each one's rows in its cache."""
    shared, task, failed = n_tasks > 1 and len(board) > PRESENT + 1, 0, 0
    if shared:
        board[CODE], board[ARGUMENTS], board[N_TASKS] = job[0], job[1], n_tasks
        board[FINISHED] = board[TAKEN_FROM_END] = board[FAILED] = 0
        atomic_write(board, UNCLAIMED, n_tasks - 1)
    while task < n_tasks and (task == 0 or not shared or atomic_add(board, UNCLAIMED, -1) > 0):
        failed |= do_task(job, task, n_tasks, 0)
        task += 1
    spins = 0
    while shared and atomic_read(board, FINISHED) < n_tasks - task:  # only for tasks under way
        spins += 1
        if spins > 50 * SPINS:
            give_way()
    if failed or (shared and board[FAILED]):
        raise RuntimeError("A compiled task raised an error. Set NUMBA_DISABLE_JIT=1 to see it.")


@lean_kernel
def serve(board: Board, member: int) -> None:
    """Do tasks until none has come for too long."""
    spins = 0
    while spins <= atomic_read(board, PATIENCE):
        spins += 1
        if atomic_read(board, UNCLAIMED) > 0 and atomic_add(board, UNCLAIMED, -1) > 0:
            task = board[N_TASKS] - 1 - atomic_add(board, TAKEN_FROM_END, 1)
            if do_task((board[CODE], board[ARGUMENTS]), task, board[N_TASKS], member):
                board[FAILED] = 1
            atomic_add(board, FINISHED, 1)
            spins = 0
        elif spins > SPINS:
            give_way()
    atomic_write(board, PRESENT + member, 0)


def team_kernel(function: Callable[..., None]) -> Callable[..., None]:
    """Turn `function(task, n_tasks, member, *args)` into a kernel `(board, n_tasks, *args)`."""
    make_job = job_maker(function)

    def lead(board: Board, n_tasks: int, *args: Any) -> None:
        run_tasks(board, make_job(args), n_tasks)

    lead.__module__ = function.__module__  # the cache goes by these names
    lead.__name__ = lead.__qualname__ = f"{function.__name__}_in_team"
    return lean_kernel(lead)
