"""A table that kernels read in place, in one compiled form for row-major and column-major data."""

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
