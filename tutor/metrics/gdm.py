"""Walesiak's generalised distance measure (GDM), for metric and for ordinal variables.

With c(i,l,j) = x_ij − x_lj (GDM1) or its sign (GDM2), and S_ik = Σ_j Σ_l w_j c(i,l,j) c(k,l,j):

    d(i,k) = ½ − (Σ_j w_j c(i,k,j) c(k,i,j) + S_ik) / (2 √(S_ii S_kk))

`explain` follows that formula, at a cost of n·m for one pair. The matrices use shortcuts that
bring all n² pairs down to m each.
"""

from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import cdist

from tutor._common.notation import equation, joined, number, operand
from tutor._common.types import Floats

Rows = Callable[[slice], Floats]


def gdm1(x: Floats, weights: Floats) -> Rows:
    """On centred columns, S_ik is the dot product of (√n·x_i, √Σx²) and (√n·x_k, √Σx²)."""
    x = x - x[0]
    x = (x - x.mean(axis=0)) * np.sqrt(weights)
    if not x.any():
        return lambda rows: cdist(x[rows], x)
    vectors = np.column_stack([np.sqrt(len(x)) * x, np.full(len(x), np.linalg.norm(x))])
    lengths = np.linalg.norm(vectors, axis=1)
    # ½ − ½·cosine is the squared distance between half-unit vectors, which cannot go below 0.
    halves = vectors / (2 * lengths[:, None])
    shrink = 1 / (np.sqrt(2) * lengths)

    def block(rows: slice) -> Floats:
        d = cdist(x[rows], x, "sqeuclidean")
        d *= shrink[rows, None] * shrink
        d += cdist(halves[rows], halves, "sqeuclidean")
        return d

    return block


def gdm2(x: Floats, weights: Floats) -> Rows:
    """A variable adds n − 1 − 2·|difference of midranks| to the numerator, less any other ties."""
    n = len(x)
    ranks, tied = np.empty_like(x), []
    own = np.zeros(n)
    for j, weight in enumerate(weights):
        _, category, counts = np.unique(x[:, j], return_inverse=True, return_counts=True)
        ranks[:, j] = weight * (2 * np.cumsum(counts) - counts)[category]
        own += weight * (n - counts[category])
        if counts.max() > 1:
            tied.append((category.astype(np.int32), weight * (counts[category] - 1)))
    shrink = 1 / np.sqrt(2 * np.where(own > 0, own, 1))

    def block(rows: slice) -> Floats:
        d = cdist(ranks[rows], ranks, "cityblock")
        differ = d > 0
        for category, others in tied:
            present, which = np.unique(category[rows], return_inverse=True)
            d += ((present[:, None] == category) * others)[which]
        d -= (n - 1) * weights.sum()
        d *= shrink[rows, None] * shrink
        d += 0.5
        d *= differ
        return d

    return block


def explain(x: Floats, weights: Floats, i: int, k: int, signs: bool) -> list[str]:
    """The formula's four sums for units i and k, term by term."""
    from_i, from_k = x[i] - x, x[k] - x
    if signs:
        from_i, from_k = np.sign(from_i), np.sign(from_k)
    others = np.delete(np.arange(len(x)), [i, k])

    def line(name: str, left: Floats, right: Floats) -> tuple[str, float]:
        factors = ["" if weight == 1 else f"{number(weight)}·" for weight in weights]
        terms = (
            f"{factor}{operand(a)}·{operand(b)}"
            for row_a, row_b in zip(left, right, strict=True)
            for factor, a, b in zip(factors, row_a, row_b, strict=True)
        )
        total = float((weights * left * right).sum())
        return f"{name}: {joined(terms, most=6) or 0} = {number(total)}", total

    worked = [
        line("the two against each other", from_i[[k]], from_k[[i]]),
        line("both against every other unit", from_i[others], from_k[others]),
        line("the first against all, squared", from_i, from_i),
        line("the second against all, squared", from_k, from_k),
    ]
    sums = [total for _, total in worked]

    def formula(digits: int) -> str:
        pair, rest, first, second = (operand(total, digits) for total in sums)
        return f"½ − ({pair} + {rest}) / (2·√({first}·{second}))"

    def distance(totals: Floats) -> float:
        pair, rest, first, second = totals
        return float(0.5 - (pair + rest) / (2 * np.sqrt(first * second))) if pair else 0

    return [*(text for text, _ in worked), equation(formula, distance, sums)]
