"""A question as the student sees it, which is all that a solver is given.

A solver takes the sheet and `r`, which it applies wherever a student would write a value down. It
returns the parts in order: numbers, sets of names, partitions, the letter of a choice, or a
function. No solver imports `tutor`.
"""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pandas as pd

SOLVERS = defaultdict(list)


def solves(*questions):
    """Register a solver. A question has several where hand methods round differently."""

    def register(solver):
        for question in questions:
            SOLVERS[question].append(solver)
        return solver

    return register


@dataclass
class Sheet:
    text: str
    grids: list

    @classmethod
    def of(cls, blocks):
        grids = [block for block in blocks if hasattr(block, "cells")]
        return cls("\n".join(block.text() for block in blocks if block not in grids), grids)

    def find(self, pattern):
        return re.search(pattern, self.text)[1]

    def numbers(self, pattern):
        return np.array(re.findall(r"\d+(?:\.\d+)?", self.find(pattern)), float)

    def table(self, place=0):
        grid = self.grids[place]
        cells = [[np.nan if cell in ("", "?") else cell for cell in row] for row in grid.cells]
        return pd.DataFrame(np.array(cells, float), grid.rows, grid.columns)

    def points(self):
        """The units that stand across the page, by name."""
        table = self.table()
        return dict(zip(table.columns, table.to_numpy().T, strict=True))

    def distances(self):
        """The printed triangle, to be read either way round."""
        table = self.table()
        x = np.fmax(table.to_numpy(), table.to_numpy().T)
        return {(a, b): x[i, j] for i, a in enumerate(table) for j, b in enumerate(table)}

    def groups(self):
        return [group.split(", ") for group in re.findall(r"\{(.*?)\}", self.text)]

    def option(self, words):
        """The letter of the one option that holds these words."""
        options = re.findall(r"^\((\w)\) (.*)", self.text, re.MULTILINE)
        (letter,) = (letter for letter, option in options if words in option)
        return letter


def partition(groups):
    return frozenset(map(frozenset, groups))


def by_label(units, labels):
    pairs = list(zip(units, labels, strict=True))
    return partition([unit for unit, own in pairs if own == label] for label in set(labels))


def square(a, b, r=lambda x: x):
    return r((a - b) ** 2).sum()


def sum_of_squares(rows, r):
    rows = np.array(rows)
    return square(rows, r(rows.mean(axis=0)), r)


def sample_sd(x, r):
    return r(np.sqrt(r(sum_of_squares(x, r) / (len(x) - 1))))
