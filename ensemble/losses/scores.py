"""The training rows' raw scores, and what a loss makes of them."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ensemble.jit import COMPILED
from ensemble.jit.team import team_kernel
from ensemble.jit.threads import Threads
from ensemble.losses import Floats, Loss, SquaredError
from ensemble.losses.compiled import BLOCK, PART, PASSES


def as_F(scores: Floats) -> Floats:
    """Scores of shape `(K, n)` as a loss sees them: `(n,)`, or `(n, K)`."""
    return scores[0] if len(scores) == 1 else scores.T


@team_kernel
def _add_steps(
    part: int, _n_parts: int, _member: int, F: Floats, rate: float, value: Floats, leaf: Any
) -> None:
    F, leaf = F[part * PART : (part + 1) * PART], leaf[part * PART :]
    for i in range(len(F)):
        F[i] += rate * value[leaf[i]]


class Scores:
    """K scores for each row, of shape `(K, n)`, which change in place as trees are added.

    A compiled pass finds the loss and its derivatives at once, so they are kept until a change.
    """

    def __init__(self, values: Floats, y: Floats, w: Floats, threads: Threads) -> None:
        self.values, self.F, self.y, self.w = values, as_F(values), y, w
        self._team, self._by_class = threads.team, list(values)
        self._g, self._h = np.empty_like(values), np.empty_like(values)
        self._totals = np.empty(math.ceil(len(y) / PART))
        self._room = np.empty((threads.count, 4, BLOCK))
        self._known: Loss | None = None

    def add(self, k: int, rate: float, value: Floats, leaf: NDArray[np.uint32]) -> None:
        """Move each row's score k by its leaf's value. No row needs to walk the tree again."""
        self._team(_add_steps, len(self._totals), self._by_class[k], rate, value, leaf)
        self._known = None

    def derivatives(self, loss: Loss) -> tuple[Floats, Floats]:
        """g and h times the weights, of shape `(K, n)`, in arrays that later calls reuse."""
        if not self._run_pass(loss, self.w):
            g, h = loss.derivatives(self.y, self.F)
            np.multiply(np.transpose(g), self.w, out=self._g)
            np.multiply(np.transpose(h), self.w, out=self._h)
        return self._g, self.w[np.newaxis] if type(loss) is SquaredError else self._h

    def total(self, loss: Loss, w: Floats) -> float:
        """The sum of the rows' losses, with weights `w`."""
        if self._run_pass(loss, w):
            return sum(self._totals.tolist())
        return float(np.sum(w * loss.value(self.y, self.F)))

    def _run_pass(self, loss: Loss, w: Floats) -> bool:
        """Bring the derivatives and totals up to date, if the loss has a compiled pass."""
        if not COMPILED or type(loss) not in PASSES:
            return False
        if self._known is not loss or w is not self.w:
            arrays = self.y, self.values, w, self._g, self._h, self._totals, self._room
            self._team(PASSES[type(loss)], len(self._totals), *arrays)
            self._known = loss if w is self.w else None
        return True
