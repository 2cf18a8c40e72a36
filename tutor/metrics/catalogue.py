"""Every distance: the scale it needs, how its matrix is computed, and how one entry is written."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from tutor._common.notation import equation, joined, number, operand, square_of_difference
from tutor._common.types import Floats
from tutor.metrics import binary, gdm, gower
from tutor.metrics.gdm import Rows

Explainer = Callable[[Floats, Floats, int, int], list[str]]
# Writes the arithmetic on two values, or two rows, with so many digits.
Formula = Callable[[Any, Any, int], str]


class Metric(NamedTuple):
    """`rows(values, weights)` gives a function from a slice of units to those rows of the matrix.

    `explain(values, weights, i, k)` gives lines of working; the last one ends in the distance.
    """

    scale: str
    rows: Callable[[Floats, Floats], Rows]
    explain: Explainer
    # Euclidean or its square: a cluster's mean is the point nearest to its units.
    has_centres: bool = False
    # Its entries must be squared before a method that reasons about centres can use them.
    is_root: bool = False
    takes_weights: bool = False

    @property
    def has_means(self) -> bool:
        return self.scale in ("interval", "ratio")


def _scipy(name: Any) -> Callable[[Floats, Floats], Rows]:
    return lambda x, _: lambda rows: cdist(x[rows], x, name)


def _bray_curtis(x: Floats, _weights: Floats) -> Rows:
    return lambda rows: np.nan_to_num(cdist(x[rows], x, "braycurtis"), copy=False)


def _hausdorff(ends: Floats, _weights: Floats) -> Rows:
    variables = ends.transpose(1, 0, 2)
    return lambda rows: np.sqrt(sum(cdist(v[rows], v, "chebyshev") ** 2 for v in variables))


def _correlation(x: Floats, _weights: Floats) -> Rows:
    """1 − r is half the squared distance between centred rows of length 1, so never below 0."""
    centred = x - x.mean(axis=1, keepdims=True)
    shapes = centred / np.linalg.norm(centred, axis=1, keepdims=True)
    return lambda rows: cdist(shapes[rows], shapes, "sqeuclidean") / 2


def _explain_correlation(x: Floats, _weights: Floats, i: int, k: int) -> list[str]:
    a, b = x[i] - x[i].mean(), x[k] - x[k].mean()
    products = joined(f"{operand(p)}·{operand(q)}" for p, q in zip(a, b, strict=True))
    return [
        f"the two units' means are {number(x[i].mean())} and {number(x[k].mean())}",
        f"products of their deviations: {products} = {number(a @ b)}",
        f"sums of their squared deviations: {number(a @ a)} and {number(b @ b)}",
        equation(
            lambda n: f"1 − {operand(a @ b, n)}/√({number(a @ a, n)}·{number(b @ b, n)})",
            lambda sums: round(1 - sums[0] / np.sqrt(sums[1] * sums[2]), 14),
            [a @ b, a @ a, b @ b],
        ),
    ]


def _of_pairs(
    scale: str, rows: Callable[[Floats, Floats], Rows], formula: Formula, **facts: bool
) -> Metric:
    """A distance that needs only the two units' own values."""

    def explain(x: Floats, weights: Floats, i: int, k: int) -> list[str]:
        write = partial(formula, x[i], x[k])
        return [equation(write, lambda pair: rows(pair, weights)(slice(1))[0, 1], x[[i, k]])]

    return Metric(scale, rows, explain, **facts)


def _termwise(term: Formula, frame: str = "{}", glue: str = " + ") -> Formula:
    def formula(first: Floats, second: Floats, digits: int) -> str:
        terms = (term(a, b, digits) for a, b in zip(first, second, strict=True))
        return frame.format(joined(terms, glue, most=12))

    return formula


def _gap(a: float, b: float, digits: int) -> str:
    return f"|{number(a, digits)}−{operand(b, digits)}|"


def _bray_curtis_formula(a: Floats, b: Floats, digits: int) -> str:
    totals = f"{number(a.sum(), digits)} + {number(b.sum(), digits)}"
    return f"({_termwise(_gap)(a, b, digits)}) / ({totals})"


def _explain_matching(x: Floats, _weights: Floats, i: int, k: int) -> list[str]:
    differ, m = np.count_nonzero(x[i] != x[k]), x.shape[1]
    return [
        f"the two units differ in {differ} of the {m} variables",
        f"{differ}/{m} = {number(differ / m)}",
    ]


def _canberra_term(a: float, b: float, digits: int) -> str:
    return f"{_gap(a, b, digits)}/({number(a, digits)}+{number(b, digits)})" if a + b else "0"


def _hausdorff_term(a: Floats, b: Floats, digits: int) -> str:
    return f"max({_gap(a[0], b[0], digits)}; {_gap(a[1], b[1], digits)})²"


METRICS = {
    "manhattan": _of_pairs("interval", _scipy("cityblock"), _termwise(_gap)),
    "euclidean": _of_pairs(
        "interval",
        _scipy("euclidean"),
        _termwise(square_of_difference, "√({})"),
        has_centres=True,
        is_root=True,
    ),
    "chebyshev": _of_pairs("interval", _scipy("chebyshev"), _termwise(_gap, "max({})", "; ")),
    "sqeuclidean": _of_pairs(
        "interval", _scipy("sqeuclidean"), _termwise(square_of_difference), has_centres=True
    ),
    "gdm1": Metric("interval", gdm.gdm1, partial(gdm.explain, signs=False), takes_weights=True),
    "canberra": _of_pairs("ratio", _scipy("canberra"), _termwise(_canberra_term)),
    "braycurtis": _of_pairs("ratio", _bray_curtis, _bray_curtis_formula),
    "gdm2": Metric("ordinal", gdm.gdm2, partial(gdm.explain, signs=True), takes_weights=True),
    "matching": Metric("nominal", _scipy("hamming"), _explain_matching),
    "hausdorff": _of_pairs("interval-valued", _hausdorff, _termwise(_hausdorff_term, "√({})")),
    "correlation": Metric("profile", _correlation, _explain_correlation),
    "gower": Metric("any", gower.rows, gower.explain, takes_weights=True),
    # R's codes give √(1 − s); the textbook names give 1 − s.
    **{
        code if root else rule.name: Metric(
            "binary",
            partial(binary.rows, rule=rule, root=root),
            partial(binary.explain, rule=rule, root=root),
        )
        for root in (False, True)
        for code, rule in binary.SIMILARITIES.items()
    },
}


def metrics_for(scale: str) -> list[str]:
    """The distances that suit a scale. Ratio variables can use those for interval ones too."""
    scales = {"interval", "ratio"} if scale == "ratio" else {scale}
    return [name for name, metric in METRICS.items() if metric.scale in scales]
