"""The ten similarities for yes-or-no variables, in the order of R's `dist.binary`.

For two units, a counts the variables where both are 1, b and c those where only one is, and d
those where both are 0.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tutor._common.notation import number
from tutor._common.types import Floats
from tutor.metrics.gdm import Rows


class Similarity(NamedTuple):
    """s = top / bottom."""

    name: str
    formula: str
    fraction: Callable[[Floats, Floats, Floats, Floats], tuple[Floats, Floats]]


def _margins(a: Floats, b: Floats, c: Floats, d: Floats) -> Floats:
    return np.sqrt((a + b) * (a + c) * (d + b) * (d + c))


_MARGINS = "√((a+b)(a+c)(d+b)(d+c))"
SIMILARITIES = {
    "b1": Similarity("jaccard", "a/(a+b+c)", lambda a, b, c, d: (a, a + b + c)),
    "b2": Similarity(
        "sokal_michener", "(a+d)/(a+b+c+d)", lambda a, b, c, d: (a + d, a + b + c + d)
    ),
    "b3": Similarity("sokal_sneath1", "a/(a+2(b+c))", lambda a, b, c, d: (a, a + 2 * (b + c))),
    "b4": Similarity(
        "rogers_tanimoto", "(a+d)/(a+d+2(b+c))", lambda a, b, c, d: (a + d, a + d + 2 * (b + c))
    ),
    "b5": Similarity("dice", "2a/(2a+b+c)", lambda a, b, c, d: (2 * a, 2 * a + b + c)),
    "b6": Similarity(
        "hamann", "(a+d−b−c)/(a+b+c+d)", lambda a, b, c, d: (a + d - b - c, a + b + c + d)
    ),
    "b7": Similarity(
        "ochiai", "a/√((a+b)(a+c))", lambda a, b, c, d: (a, np.sqrt((a + b) * (a + c)))
    ),
    "b8": Similarity(
        "sokal_sneath2", f"ad/{_MARGINS}", lambda a, b, c, d: (a * d, _margins(a, b, c, d))
    ),
    "b9": Similarity(
        "phi", f"(ad−bc)/{_MARGINS}", lambda a, b, c, d: (a * d - b * c, _margins(a, b, c, d))
    ),
    "b10": Similarity("russell_rao", "a/(a+b+c+d)", lambda a, b, c, d: (a, a + b + c + d)),
}


def _counts(left: Floats, right: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    a = left @ right.T
    b, c = left.sum(axis=1)[:, None] - a, right.sum(axis=1) - a
    return a, b, c, left.shape[1] - a - b - c


def _similarity(rule: Similarity, left: Floats, right: Floats) -> Floats:
    a, b, c, d = _counts(left, right)
    top, bottom = rule.fraction(a, b, c, d)
    # Where the formula gives 0/0, identical rows are alike and all others are not.
    return np.asarray(np.divide(top, bottom, out=(b + c == 0).astype(float), where=bottom > 0))


def rows(x: Floats, _weights: Floats, rule: Similarity, root: bool) -> Rows:
    """1 − s, or its square root."""

    def block(chosen: slice) -> Floats:
        d = 1 - _similarity(rule, x[chosen], x)
        return np.sqrt(d) if root else d

    return block


def explain(x: Floats, _weights: Floats, i: int, k: int, rule: Similarity, root: bool) -> list[str]:
    """The four counts, the similarity, and the distance."""
    counts = _counts(x[[i]], x[[k]])
    a, b, c, d = (number(count.item()) for count in counts)
    top, bottom = (number(part.item()) for part in rule.fraction(*counts))
    s = _similarity(rule, x[[i]], x[[k]]).item()
    fraction = f"s = {rule.formula} = {top}/{bottom}"
    return [
        f"both 1: a = {a}; only the first: b = {b}; only the second: c = {c}; both 0: d = {d}",
        f"{fraction}, taken as {number(s)}" if bottom == "0" else f"{fraction} = {number(s)}",
        f"√(1 − s) = {number(np.sqrt(1 - s))}" if root else f"1 − s = {number(1 - s)}",
    ]
