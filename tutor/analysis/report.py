"""The report of an analysis: its checks, tables and figures, laid out by a template."""

from base64 import b64encode
from collections.abc import Iterator
from io import BytesIO
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

import tutor
from tutor import plot
from tutor._common.checks import as_generator, is_measured
from tutor._common.errors import InputError
from tutor._common.notation import fixed
from tutor._common.pages import render
from tutor.analysis.columns import USABLE
from tutor.analysis.steps import FILL, KEEP, FiveSteps
from tutor.cluster.agreement import agreement
from tutor.cluster.labels import labelled
from tutor.cluster.linkages import LINKAGES
from tutor.cluster.registry import METHODS, cluster_units
from tutor.metrics.binary import SIMILARITIES
from tutor.metrics.normalization import MAD_TO_SD, NORMALIZATIONS
from tutor.selection.distance_indices import silhouette_widths
from tutor.selection.replication import Replication, replicate
from tutor.selection.scoring import INDICES

# In pixels, the width of the text on A4 or Letter in a word processor.
_PAGE_WIDTH = 600
_MOST_BOXPLOTS, _MOST_CATEGORIES = 9, 12


class Picture(NamedTuple):
    """A PNG in base64, with its size on the page."""

    png: str
    width: int
    height: int


class Row(NamedTuple):
    """A line of a table of clusters. One that is `inner` belongs to the variable above it."""

    name: str
    cells: list[str]
    inner: bool = False


def _picture(ax: Axes) -> Picture:
    figure, file = ax.get_figure(root=True), BytesIO()
    assert figure
    width, height = figure.get_size_inches()
    figure.savefig(file, format="png", dpi=170, facecolor="white")
    plt.close(figure)
    shown = min(_PAGE_WIDTH, round(72 * width))
    return Picture(b64encode(file.getvalue()).decode(), shown, round(shown * height / width))


def _pictures(analysis: FiveSteps, boxed: list[Any]) -> Iterator[tuple[str, Picture]]:
    labels, tree = analysis.labels, analysis.tree
    if tree:
        yield "dendrogram", _picture(plot.dendrogram(tree, analysis.k))
    if tree and tree.rule.sums_vko:
        yield "elbow", _picture(plot.elbow(tree, analysis.k, most=analysis.ks[-1]))
    yield "silhouette", _picture(plot.silhouette(analysis.d, labels))
    if analysis.d.has_centres:
        arrows = analysis.z.shape[1] > 2
        yield "components", _picture(plot.scatter(analysis.z, labels, arrows=arrows))
    else:
        yield "coordinates", _picture(plot.scatter(analysis.d, labels))
    if boxed:
        yield "boxplots", _picture(plot.boxplots(analysis.given.loc[labels.index, boxed], labels))


def _rows(column: pd.Series, labels: pd.Series, with_median: bool) -> Iterator[Row]:
    """One variable's lines, for each cluster and for all units. Gaps are counted, not filled."""
    groups = [part.dropna() for _, part in column.groupby(labels)] + [column.dropna()]
    if is_measured(column):
        # Two or three digits of the spread are all that a reader can use.
        spread = np.nan_to_num(column.astype(float).std()) or 1
        decimals = max(0, 2 - int(np.floor(np.log10(2 * spread))))
        cells = [f"{fixed(g.mean(), decimals)} ({fixed(g.std(), decimals)})" for g in groups]
        yield Row(str(column.name), cells)
        if with_median:
            yield Row("median", [fixed(g.median(), decimals) for g in groups], True)
    else:
        yield Row(str(column.name), [""] * len(groups))
        counts = column.value_counts()
        common = counts[counts > 0].index[:_MOST_CATEGORIES]
        order = common.sort_values() if column.dtype == "category" else sorted(common, key=str)
        shares = {str(value): [g == value for g in groups] for value in order}
        if not groups[-1].isin(common).all():
            shares["(all others)"] = [~g.isin(common) for g in groups]
        for name, hits in shares.items():
            cells = [f"{h.sum()} ({fixed(100 * h.mean(), 0)}%)" if len(h) else "–" for h in hits]
            yield Row(name, cells, True)
    if (gaps := column.isna()).any():
        yield Row("missing, n", [*map(str, gaps.groupby(labels).sum()), str(gaps.sum())], True)


def _description(analysis: FiveSteps, variables: list[Any]) -> list[Row]:
    labels = analysis.labels
    table = analysis.source.table.loc[labels.index, variables]
    if analysis.scale == "interval-valued":
        table = table.map(lambda cell: cell.mid if isinstance(cell, pd.Interval) else cell)
    medians = [*analysis.skewed, *analysis.logarithms]
    return [row for name in variables for row in _rows(table[name], labels, name in medians)]


def _stability(analysis: FiveSteps) -> Replication | None:
    """None if half of the units are too few for k clusters."""
    try:
        return replicate(analysis.d, analysis.k, analysis.method)
    except InputError:
        return None


def _second_opinion(analysis: FiveSteps) -> tuple[str, float]:
    """Another method on the same distances, and how far it agrees."""
    others = set(analysis.options["method"]) - {analysis.method}
    method = next(name for name in ("pam", "ward", "average", "complete") if name in others)
    codes = cluster_units(analysis.d, method, [analysis.k], as_generator(0))[0]
    return method, agreement(analysis.labels, labelled(codes, analysis.x.index))


def _script(analysis: FiveSteps, replicated: bool, second_method: str) -> str:
    """The analysis's own script, and the lines that print the report's numbers."""
    raw = "known" if analysis.chosen.get("missing") == FILL else "x"
    calls = (
        f"tutor.indices.{name}({'z' if INDICES[name].needs_means else 'd'}, cut)"
        for name in analysis.indices
    )
    lines = [
        f"{analysis.code}\n",
        "# The clusters, the evidence for k, stability, a second method.",
        f"print(tutor.describe({raw}, labels).T)",
        f"for k in range(2, {analysis.ks[-1] + 1}):",
        f"    cut = {analysis.call('k')}",
        f"    print(k, {', '.join(calls)})",
    ]
    if replicated:
        lines.append(f'print(tutor.replicate(d, {analysis.k}, "{analysis.method}"))')
    lines.append(f"print(tutor.agreement(labels, {analysis.call(analysis.k, second_method)}))")
    return "\n".join(lines)


def page(analysis: FiveSteps, title: str | None) -> str:
    """The whole report, as HTML that needs no other file."""
    labels, file, used = analysis.labels, analysis.source.file, analysis.x.columns.tolist()
    stability, second = _stability(analysis), _second_opinion(analysis)
    measured = [name for name in used if is_measured(analysis.x[name])]
    boxed = measured[:_MOST_BOXPLOTS] if analysis.scale != "binary" else []
    # A column that could have been used needs no reason, and can check the clusters.
    spare = [name for name, role in analysis.unused.items() if role in USABLE]
    with plt.ioff():
        pictures = dict(_pictures(analysis, boxed))
    return render(
        "analysis.html.j2",
        title=title or (f"Cluster analysis of {file.name}" if file else "Cluster analysis"),
        a=analysis,
        favoured=analysis.favoured,
        stability=stability,
        second=second,
        script=_script(analysis, stability is not None, second[0]),
        sizes={k: np.bincount(cut)[1:].tolist() for k, cut in analysis.partitions.items()},
        members={cluster: part.index.tolist() for cluster, part in labels.groupby(labels)},
        widths=silhouette_widths(analysis.d, labels),
        described=_description(analysis, used),
        spare=spare,
        kept_back=_description(analysis, spare),
        pictures=pictures,
        all_boxed=boxed == measured,
        normalization=NORMALIZATIONS.get(analysis.chosen.get("normalization", "")),
        mad_to_sd=MAD_TO_SD,
        similarity=SIMILARITIES.get(analysis.metric),
        indices=INDICES,
        titles={name: method.title for name, method in METHODS.items()},
        linkages=LINKAGES,
        FILL=FILL,
        KEEP=KEEP,
        fixed=fixed,
        version=tutor.__version__,
    )
