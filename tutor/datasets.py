"""The course's data sets, ready to cluster. `data/SOURCES.md` holds the credits and licences."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from tutor._common.checks import as_choice
from tutor._common.paths import DATA
from tutor._common.types import Floats

__all__ = [
    "abcd",
    "biopsies",
    "classes",
    "farms",
    "landsat",
    "path",
    "penguin_intervals",
    "penguins",
    "rodents",
    "seven_points",
    "slovenia",
    "soybeans",
    "station_locations",
    "stations",
    "zoo",
]

_CLASS_COLUMNS = {
    "penguins": ["species", "island", "sex"],
    "rodents": ["treatment"],
    "biopsies": ["diagnosis"],
    "soybeans": ["disease"],
    "zoo": ["type"],
    "landsat": ["cover"],
    "farms": ["type"],
}


def _file(name: str) -> pd.DataFrame:
    return pd.read_csv(DATA / f"{name}.csv", index_col=0)


def _measurements(name: str) -> pd.DataFrame:
    return _file(name).drop(columns=_CLASS_COLUMNS[name])


def path(name: str) -> Path:
    """The CSV file behind a data set, for practice in reading files.

    >>> path("seven_points").name
    'seven_points.csv'
    """
    files = {file.stem: file for file in sorted(DATA.glob("*.csv"))}
    return files[as_choice(name, files, "data set")]


def abcd() -> pd.DataFrame:
    """The four points of Košmelj and Breskvar Žaucer (2006), Figure 1.

    >>> abcd().loc["D"].tolist()
    [5, 2]
    """
    return _file("abcd")


def stations() -> pd.DataFrame:
    """Nineteen Slovenian weather stations, 1961–1990: Table 1 of the same paper (data: ARSO).

    `temp_pmax` and `temp_pmin` are the mean maximum and minimum air temperature (°C), `padavine`
    is the yearly precipitation (mm), and `dni_sneg` the days a year with snow cover.

    >>> stations().shape
    (19, 4)
    """
    return _file("stations")


def station_locations() -> pd.DataFrame:
    """Where the stations are, in degrees (GeoNames, CC BY 4.0).

    >>> list(station_locations())
    ['latitude', 'longitude']
    """
    return _file("station_locations")


def slovenia() -> Floats:
    """The outline of Slovenia as (longitude, latitude) rows (Natural Earth).

    >>> slovenia().shape[1]
    2
    """
    outline = json.loads((DATA / "slovenia.geojson").read_bytes())
    return np.array(outline["features"][0]["geometry"]["coordinates"][0])


def seven_points() -> pd.DataFrame:
    """The seven points of Walesiak (2007), named 1 to 7.

    >>> seven_points().loc[2].tolist()
    [2.5, 5.0]
    """
    return pd.read_csv(DATA / "seven_points.csv", sep=";", decimal=",", index_col=0)


def penguins(complete: bool = True) -> pd.DataFrame:
    """Four body measurements of Antarctic penguins (K. Gorman, Palmer Station LTER).

    >>> len(penguins()), len(penguins(complete=False))
    (342, 344)
    """
    table = _measurements("penguins")
    return table.dropna() if complete else table


def penguin_intervals() -> pd.DataFrame:
    """An interval-valued table: each measurement's range by species, island and sex.

    >>> penguin_intervals().iloc[0, 0]
    Interval(34.5, 40.5, closed='both')
    """
    groups = _file("penguins").dropna().groupby(_CLASS_COLUMNS["penguins"])
    low, high = groups.min(), groups.max()
    ranges = {
        name: pd.arrays.IntervalArray.from_arrays(low[name], high[name], "both") for name in low
    }
    return pd.DataFrame(ranges, index=pd.Index(map(" ".join, low.index), name="group"))


def rodents() -> pd.DataFrame:
    """Counts of 24 rodent species on 24 desert plots (S. K. M. Ernest and others, Portal Project).

    >>> rodents().shape
    (24, 24)
    """
    return _measurements("rodents")


def biopsies() -> pd.DataFrame:
    """Nine ordinal grades, 1 to 10, of breast biopsies (W. H. Wolberg).

    >>> biopsies().shape
    (683, 9)
    """
    return _measurements("biopsies")


def soybeans() -> pd.DataFrame:
    """Twelve nominal symptoms of diseased soybean plants (R. S. Michalski and R. L. Chilausky).

    >>> soybeans().shape
    (80, 12)
    """
    return _measurements("soybeans")


def zoo() -> pd.DataFrame:
    """Fifteen yes-or-no traits of animals (R. Forsyth).

    >>> zoo().shape
    (101, 15)
    """
    return _measurements("zoo")


def landsat() -> pd.DataFrame:
    """Four spectral bands of satellite pixels (A. Srinivasan; cover classified by K. Hall).

    >>> landsat().shape
    (6435, 4)
    """
    return _measurements("landsat")


def farms() -> pd.DataFrame:
    """Made-up farms, for practice with skewed numbers, categories and gaps.

    >>> list(farms())
    ['hectares', 'cattle', 'income', 'grassland', 'region', 'organic']
    """
    return _measurements("farms")


def classes(name: str, column: str | None = None) -> pd.Series:
    """The known classes of a data set's units: for checking a clustering, not for making it.

    The penguins have three columns to choose from: species (the default), island and sex.

    >>> sorted(set(classes("penguins")))
    ['Adelie', 'Chinstrap', 'Gentoo']
    """
    name = as_choice(name, _CLASS_COLUMNS, "data set with classes")
    columns = _CLASS_COLUMNS[name]
    measured = _measurements(name).dropna(how="all").index
    return _file(name).loc[measured][as_choice(column or columns[0], columns, "class column")]
