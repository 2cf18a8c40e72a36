"""The dendrogram, and colours that follow a cluster through the tree."""

from dataclasses import replace

import numpy as np

from tutor._common.notation import counted, number
from tutor._common.types import Floats, Ints
from tutor._graphics.layout import RoundNumbers
from tutor._graphics.lettering import width_of
from tutor._graphics.marks import (
    SMALL,
    Areas,
    Lines,
    Mark,
    Points,
    Texts,
    boxes,
    places,
    rule,
    segments,
)
from tutor._graphics.palette import ACCENT, CIRCLE, GREY, HIDDEN, INK, WHITE, Legend
from tutor._graphics.scene import Axis, Scene
from tutor.cluster.results.tree import Tree

_MOST_LEAF_SYMBOLS = 60
# A question asks for units by name, so its tree shows more of each than a plot does.
_LONGEST_NAME = 50


def lineage(tree: Tree, anchor: int, most: int) -> dict[int, Ints]:
    """The units' colours in the cuts into 1 to `most` clusters.

    The cut into `anchor` clusters has its own numbers. From there, a merged cluster keeps the
    colour of its larger part. Units that are still alone have no colour.

    >>> from tutor import agglomerate, datasets, distances
    >>> lineage(agglomerate(distances(datasets.abcd())), 2, 3)[3].tolist()
    [0, 0, -1, -1]
    """
    n, cuts = len(tree.units), {k: tree.codes(k) for k in range(1, max(most, anchor) + 1)}

    def parts(k: int) -> list[Ints]:
        """The rows of the two clusters that merge when k are left, the larger first."""
        rows = (np.flatnonzero(cuts[k] == cuts[k][unit]) for unit in tree.pairs[n - k])
        return sorted(rows, key=len, reverse=True)

    colors = {anchor: cuts[anchor]}
    for k in range(anchor, 1, -1):
        (larger, smaller), colors[k - 1] = parts(k), colors[k].copy()
        colors[k - 1][smaller] = colors[k][larger[0]]
    for k in range(anchor + 1, most + 1):
        (_, smaller), colors[k] = parts(k), colors[k - 1].copy()
        if len(smaller) > 1:
            colors[k][smaller] = colors[k].max() + 1
    return {k: np.where(np.bincount(c)[c] > 1, colors[k], GREY) for k, c in cuts.items()}


class Dendrogram:
    """A tree's layout: the leaves at 0, 1, 2, … and each merge at its level.

    `room` is roughly how wide it will be drawn, in page units. With `shown`, only the top of the
    tree spreads out: each of that many clusters is one leaf.
    """

    def __init__(
        self, tree: Tree, order: str = "reading", room: float = 330, shown: int | None = None
    ) -> None:
        self.room = room
        self.tree, self.n, leaves = tree, len(tree.units), tree.leaf_order(order)
        self.shown = shown or self.n
        codes = tree.codes(self.shown)[leaves]
        first = np.append(True, codes[1:] != codes[:-1])
        # One unit stands for each leaf.
        self.leaves, sizes = leaves[first], np.bincount(codes)[codes[first]]
        across = (first.cumsum() - 1.0)[np.argsort(leaves)].tolist()
        for left, right in tree.children.tolist():
            across.append((across[left] + across[right]) / 2)
        self.nodes = places(across, np.concatenate([np.zeros(self.n), tree.levels]))
        feet = self.nodes[tree.children]
        shoulders = places(feet[:, :, 0], tree.levels[:, None])
        self.arches = np.stack([feet[:, 0], shoulders[:, 0], shoulders[:, 1], feet[:, 1]], axis=1)
        self.names = tuple(
            str(unit) if size == 1 else f"({size})"
            for unit, size in zip(tree.units[self.leaves], sizes, strict=True)
        )
        self.top = float(tree.levels.max()) or 1.0
        self.width = 2.4 if self.shown <= 30 else 1.5 if self.shown <= 400 else 1.0

    def _axes(self, top: float) -> tuple[Axis, Axis]:
        edge = max(0.5, 0.01 * self.shown)
        label = f"{self.n} units; a branch's size is in brackets" if self.shown < self.n else ""
        x = Axis(-edge, self.shown - 1 + edge, label, self.names, instead=counted(self.n, "unit"))
        bottom = min(0.0, float(self.tree.levels.min())) - 0.04 * top
        return x, Axis(bottom, 1.1 * top, self.tree.rule.level_name)

    def arch_colors(self, colors: Ints, made: int, later: int) -> Ints:
        """The first `made` merges in their units' colours, and the rest in the colour `later`."""
        return np.where(np.arange(self.n - 1) < made, colors[self.tree.pairs[:, 0]], later)

    def _tree(self, colors: Ints, made: int, later: int) -> list[Mark]:
        arches = self.arch_colors(colors, made, later)
        marks: list[Mark] = [Lines("arches", self.arches, arches, width=self.width)]
        if self.shown <= _MOST_LEAF_SYMBOLS:
            radius, rows = min(6.0, 0.3 * self.room / self.shown), np.sort(self.leaves)
            marks.append(Points("leaves", self.nodes[rows], colors[rows], radius=radius))
        return marks

    def bare(self) -> Scene:
        """The tree alone, with a ruler for its levels. With long names it lies on its side."""
        names = replace(Axis.of(self.names), longest=_LONGEST_NAME)
        levels = Axis(0, 1.05 * self.top, "level")
        fine = RoundNumbers(50, steps=[1, 2, 5]).tick_values(0, levels.high)
        ruler = segments(places(names.low, fine), places(names.low + 0.015 * self.n, fine))
        marks = [Lines("arches", self.arches, 0, width=1.8), Lines("ruler", ruler, GREY, width=1)]
        if max(map(len, self.names)) <= 2:
            return Scene(names, levels, marks)
        return Scene(levels, names, [replace(mark, xy=mark.xy[..., ::-1]) for mark in marks])

    def growing(self, made: int, colors: Ints) -> Scene:
        """The tree after `made` merges, with the newest one marked."""
        top, reached = self.top, self.tree.levels[:made].max(initial=self.tree.levels[0])
        # On the final scale, the early merges of a larger tree would lie flat on the floor.
        while self.n > 8 and top > self.top / 20 and 0 < reached <= top / 5:
            top /= 5
        marks = self._tree(colors, made, HIDDEN)
        if made:
            newest, level = self.arches[[made - 1]], self.tree.levels[made - 1]
            glow = Lines(f"newest {made}", newest, ACCENT, width=9, opacity=0.45)
            at = self.nodes[[self.n + made - 1]]
            words = [number(level)]
            label = Texts(f"level {made}", at, words=words, shift=(0, 12), bold=True, halo=True)
            marks = [glow, *marks, label]
        title = self.tree.rule.title
        return Scene(*self._axes(top), marks, f"{title} (zoomed in)" if top < self.top else title)

    def cut(self, k: int, colors: Ints, legend: Legend, jump: bool = True) -> Scene:
        """The whole tree, cut into k clusters, and with `jump` its largest jump shaded."""
        made, (x, y) = self.n - k, self._axes(self.top)
        marks, aside = self._tree(colors, made, GREY), 0.0
        if jump and self.n > 2 and np.diff(self.tree.levels).max() > 0:
            x = replace(x, high=x.high + 0.03 * self.shown)
            jumps, aside = self._ward_jumps(x) if self.tree.rule.sums_vko else self._jump(x)
            marks = [*jumps, *marks]
        title = f"{self.tree.rule.title}, {counted(k, 'cluster')}"
        # Between these levels, a horizontal line leaves k clusters.
        low = self.tree.levels[:made].max(initial=0)
        high = self.tree.levels[made:].min(initial=1.12 * self.top)
        if low > high:
            title += "\n(an inversion: no level gives this cut)"
            return Scene(x, y, marks, title, legend, aside=aside)
        level = (low + high) / 2
        later = self.tree.children[made:].ravel()
        roots = later[later < self.n + made] if k > 1 else np.array([2 * self.n - 2])
        own = colors[np.concatenate([np.arange(self.n), self.tree.pairs[:, 0]])[roots]]
        crossings = places(self.nodes[roots, 0], level)
        marks += [
            Lines(f"stems {k}", np.stack([self.nodes[roots], crossings], 1), own, width=self.width),
            rule("cut", [x.low, self.shown - 0.5], level, INK),
        ]
        nearest = np.diff(np.sort(crossings[:, 0])).min(initial=self.shown)
        roomy = nearest >= 18 * self.shown / self.room
        if roomy and legend and all(len(name) <= 2 for _, name in legend):
            numbers, legend = [dict(legend).get(color, "") for color in own.tolist()], []
            marks += [
                Points(f"badges {k}", crossings, own, radius=9, shape=CIRCLE),
                Texts(f"numbers {k}", crossings, WHITE, words=numbers, bold=True),
            ]
        return Scene(x, y, marks, title, legend, aside=aside)

    def _jump(self, x: Axis) -> tuple[list[Mark], float]:
        """A band across the largest jump between the levels, and the room that its name takes."""
        low, high = self.tree.levels[-self.tree.suggested_k :][:2]
        side = places(x.high, np.clip((low + high) / 2, 0.35 * self.top, 0.75 * self.top))
        return [_band(x, low, high), _upright("largest jump", side, 10)], 12

    def _ward_jumps(self, x: Axis) -> tuple[list[Mark], float]:
        """The same for VKO, and on the right SciPy's heights with a bar along their own."""
        levels, heights = self.tree.levels, self.tree.to_scipy()[:, 2]
        below = self.n - self.tree.suggested_k - 1
        ticked = [below + 1, below]
        for merge in range(self.n - 2, self.n - self.shown - 1, -1):
            if np.abs(levels[ticked] - levels[merge]).min() > 0.06 * self.top:
                ticked.append(merge)
        at, middle = places(x.high, levels[ticked]), places(x.high, self.top / 2)
        words = [number(height, 2) for height in heights[ticked]]
        beside = 20 + width_of("\n".join(words), SMALL)
        rise = number(heights[below + 1] - heights[below], 2)
        # Ward's increases never fall, so its last is its largest.
        low, high = levels[-2:]
        name = [f"largest jump in VKO: {number(high - low, 2)}"]
        return [
            _band(x, low, high),
            Texts("jump name", places((x.low + x.high) / 2, high), words=name, shift=(0, 13)),
            Lines("heights", places(x.high, [0, self.top])[None], GREY, width=2),
            Areas("height jump", boxes(x.high - 0.015 * self.shown, x.high, *at[:2, 1]), 0),
            Lines("height guides", segments(self.nodes[self.n :][ticked], at), GREY, width=0.5),
            Texts("height ticks", at, words=words, shift=(6, 0), align="left"),
            _upright("height in SciPy and R", middle, beside),
            _upright(f"largest jump in height: {rise}", middle, beside + 16, color=0),
        ], beside + 16


def _band(x: Axis, low: float, high: float) -> Areas:
    return Areas("jump", boxes(x.low, x.high, low, high), ACCENT, opacity=0.16)


def _upright(words: str, at: Floats, shift: float, color: int = INK) -> Texts:
    return Texts(words, at, color, words=[words], shift=(shift, 0), angle=90)
