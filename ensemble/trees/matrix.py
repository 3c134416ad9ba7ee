"""A table that kernels read in place, in one compiled form for row-major and column-major data."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ensemble.jit import inline
from ensemble.trees.state import signed, unsigned

Matrix = tuple[NDArray[Any], int, int]  # the cells, and the steps to the next row and column


def as_matrix(X: NDArray[Any]) -> Matrix:
    n, d = X.shape
    by_column = X.flags.f_contiguous
    cells = X.ravel("F" if by_column else "C")
    cells.flags.writeable = False  # as pandas' arrays are; Numba would compile once for each kind
    return (cells, 1, n) if by_column else (cells, d, 1)


@inline
def cell(X: Matrix, i: Any, j: Any) -> float:
    cells, row_step, column_step = X
    return np.float64(cells[unsigned(signed(i) * row_step + signed(j) * column_step)])


@inline
def holds_infinity(X: Matrix, n: int, start: int, stop: int) -> bool:
    """Look through some of the n rows, in the order in which their cells lie in memory."""
    cells, row_step, _ = X
    found = False
    for column in range(0, len(cells), n * row_step):  # just one, if the rows lie end to end
        run = cells[column + start * row_step : column + stop * row_step]
        for position in range(len(run)):
            found |= abs(run[position]) == math.inf
    return found
