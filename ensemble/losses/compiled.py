"""The pass over all rows that each boosting round makes, compiled for the usual losses.

NumPy would spend longer on it than the grower spends on a tree. Any other loss runs as written.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ensemble.jit import fused, inline
from ensemble.jit.team import team_kernel
from ensemble.losses import BinaryLogLoss, Floats, MultinomialLogLoss, SquaredError

_LN2_HEAD, _LN2_TAIL = 0.6931471803691238, 1.9082149292705877e-10  # the head's multiples are exact
_EXP_SERIES = np.array([1 / math.factorial(power) for power in range(13, -1, -1)])
_ATANH_SERIES = np.array([1 / power for power in range(31, 0, -2)])
BLOCK = 256  # the rows that a pass handles side by side
PART = 8 * BLOCK  # the rows of one task


@fused
def polynomial(coefficients: Floats, n_terms: int, x: float) -> float:
    """Horner's rule, highest power first, for the odd and the even powers side by side."""
    odd, even, square = coefficients[0], coefficients[1], x * x
    for term in range(2, n_terms, 2):
        odd, even = odd * square + coefficients[term], even * square + coefficients[term + 1]
    return odd * x + even


@fused
def exp_negative(x: float) -> float:
    """exp(x) for x <= 0, to the last digit or so. Unlike the C library's, it runs on vectors."""
    k = np.rint(max(x, -708.0) * (1 / math.log(2)))
    r = x - k * _LN2_HEAD - k * _LN2_TAIL
    series = polynomial(_EXP_SERIES, 14, r)
    two_to_the_k = np.int64(np.float64(k + (2.0**52 + 1023)).view(np.int64) << 52).view(np.float64)
    return series * two_to_the_k if x > -708.0 else 0.0


@fused
def log1p_small(x: float) -> float:
    """ln(1 + x) for 0 <= x <= 1, as 2 artanh(x / (2 + x))."""
    s = x / (2 + x)
    return 2 * s * polynomial(_ATANH_SERIES, 16, s * s)


@fused
def log_large(x: float) -> float:
    """ln(x) for x >= 1, from the exponent and the fraction that its bits hold."""
    bits = np.float64(x).view(np.int64)
    fraction = np.int64(bits & (2**52 - 1) | 1023 << 52).view(np.float64)
    return ((bits >> 52) - 1023) * math.log(2) + log1p_small(fraction - 1)


@inline
def _squared(y: Floats, w: Floats, start: int, arrays: Any, sums: Floats) -> None:
    """h is the weights themselves, and needs no copy."""
    scores, gradients, _, _ = arrays
    F, g = scores[0, start:], gradients[0, start:]
    for i in range(len(y)):
        g[i] = w[i] * (F[i] - y[i])
        sums[i] += w[i] * (0.5 * (y[i] - F[i]) * (y[i] - F[i]))


@inline
def _binary(y: Floats, w: Floats, start: int, arrays: Any, sums: Floats) -> None:
    scores, gradients, hessians, room = arrays
    F, g, h, all_odds = scores[0, start:], gradients[0, start:], hessians[0, start:], room[0]
    for i in range(len(y)):
        all_odds[i] = exp_negative(-abs(F[i]))
    for i in range(len(y)):
        score, label, weight, odds = F[i], y[i], w[i], all_odds[i]
        larger = 1 / (1 + odds)
        p, q = (larger, odds * larger) if score > 0 else (odds * larger, larger)
        g[i], h[i] = weight * ((1 - label) * p - label * q), weight * (p * q)
        sums[i] += weight * (max(score, 0.0) - label * score + log1p_small(odds))


@inline
def _multinomial(y: Floats, w: Floats, start: int, arrays: Any, sums: Floats) -> None:
    scores, gradients, hessians, room = arrays
    top, total, own = room[0], room[1], room[2]
    for i in range(len(y)):
        top[i], total[i], own[i] = -math.inf, 0.0, 0.0
    for k in range(len(scores)):
        F = scores[k, start:]
        for i in range(len(y)):
            top[i], own[i] = max(top[i], F[i]), F[i] if y[i] == k else own[i]
    for k in range(len(scores)):
        F, odds = scores[k, start:], gradients[k, start:]
        for i in range(len(y)):
            odds[i] = exp_negative(F[i] - top[i])
            total[i] += odds[i]
    for k in range(len(scores)):
        g, h = gradients[k, start:], hessians[k, start:]
        for i in range(len(y)):
            p = g[i] / total[i]
            g[i], h[i] = w[i] * (p - (y[i] == k)), w[i] * (p * (1 - p))
    for i in range(len(y)):
        sums[i] += w[i] * (top[i] - own[i] + log_large(total[i]))


def _pass_of(handle_block: Callable[..., None]) -> Callable[..., None]:
    """A kernel that writes the weighted g and h, and each part's total loss."""

    def run_part(
        part: int,
        _n_parts: int,
        member: int,
        y: Floats,
        scores: Floats,
        w: Floats,
        g: Floats,
        h: Floats,
        totals: Floats,
        room: Floats,
    ) -> None:
        sums, arrays = room[member, 3], (scores, g, h, room[member])
        for i in range(BLOCK):
            sums[i] = 0.0
        for start in range(part * PART, min((part + 1) * PART, len(y)), BLOCK):
            handle_block(y[start : start + BLOCK], w[start:], start, arrays, sums)
        half = BLOCK // 2
        while half > 0:  # in pairs, which runs on vectors
            for i in range(half):
                sums[i] += sums[half + i]
            half //= 2
        totals[part] = sums[0]

    run_part.__name__ = run_part.__qualname__ = f"{handle_block.__name__}_pass"
    return team_kernel(run_part)


PASSES = {
    SquaredError: _pass_of(_squared),
    BinaryLogLoss: _pass_of(_binary),
    MultinomialLogLoss: _pass_of(_multinomial),
}
