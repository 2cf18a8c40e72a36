"""Made-up tables of the kinds that lecturers have."""

import numpy as np
import pandas as pd

from tutor import datasets


def soil(rows=40, seed=1):
    rng = np.random.default_rng(seed)
    kinds = np.array([[5.2, 6.0, 18, 210], [6.8, 2.5, 35, 160], [7.4, 3.5, 12, 330]])
    values = kinds[np.arange(rows) % 3] + rng.normal(size=(rows, 4)) * [0.35, 0.7, 5, 45]
    names = pd.Index([f"Njiva {i + 1}" for i in range(rows)], name="field")
    return pd.DataFrame(values.round(1), names, ["pH", "humus", "clay", "potassium"])


def _random(values, names=None):
    table = pd.DataFrame(values).rename(columns="v{}".format, index="unit {}".format)
    return table.set_axis(names) if names else table


def _tables():
    rng = np.random.default_rng(2)
    odd = ['Črni "vrh"', "a, b", "$x_1$ <b>", "C:\\new", "=1+1", "A", "a", "AB", "{1}", "it's"]
    return {
        "soil": soil(),
        "stations": datasets.stations(),
        "shortest": soil(16),
        "scores": _random(rng.integers(1, 6, (60, 5))),
        "skewed": _random(rng.lognormal(0, 1.5, (80, 3)) * [1e-4, 1, 1e7]),
        "noise": _random(rng.normal(size=(30, 20)).round(2)),
        "twins": _random(np.repeat(rng.normal(size=(20, 2)).round(1), 2, axis=0)),
        "odd names": _random(rng.normal(size=(20, 3)), odd + [f"{each} 2" for each in odd]).rename(
            columns={"v0": "size", "v1": 'price "$" $', "v2": "<i>2020</i>"}
        ),
    }


TABLES = _tables()
