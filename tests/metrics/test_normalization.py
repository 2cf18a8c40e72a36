import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from scipy.optimize import minimize

from tests.reference import TABLES, R
from tests.strategies import smooth_tables
from tutor import InputError, datasets, normalize
from tutor.metrics.normalization import NORMALIZATIONS


@pytest.mark.parametrize("code", R["normalized_ratio"])
def test_matches_clustersim_by_code_and_by_name(code):
    for method in (code, NORMALIZATIONS[code].name):
        found = normalize(TABLES["ratio"], method)
        np.testing.assert_allclose(found, R["normalized_ratio"][code], atol=1e-10)


@given(smooth_tables())
def test_weber_centres_on_the_point_with_the_least_total_distance(x):
    z = normalize(x, "weber").to_numpy()
    scale = np.ptp(x, axis=0) / np.ptp(z, axis=0)
    center = x[0] - z[0] * scale

    def total(point):
        return np.linalg.norm(x - point, axis=1).sum()

    assert total(center) <= minimize(total, x.mean(axis=0), method="Nelder-Mead").fun + 1e-6
    np.testing.assert_allclose(np.median(np.abs(z), axis=0), 1 / 1.4826)


@pytest.mark.parametrize("code", [code for code in NORMALIZATIONS if code not in ("n0", "weber")])
def test_the_unit_of_measurement_does_not_matter(code):
    table = TABLES["ratio"]
    np.testing.assert_allclose(
        normalize(table * [1e-9, 1, 25.4, 1e9], code), normalize(table, code), atol=1e-12
    )


@pytest.mark.parametrize(("values", "code"), [([0.1, 0.1, 0.1], "n1"), ([1, 1, 1, 9], "n2")])
def test_a_column_without_spread_is_named(values, code):
    with pytest.raises(InputError, match=r"'flat'.*drop"):
        normalize(pd.DataFrame({"fine": range(len(values)), "flat": values}), code)


def test_ratio_normalisations_refuse_negative_values():
    with pytest.raises(InputError, match=r"Kredarica.*temp_pmin.*n1 to n5"):
        normalize(datasets.stations(), "n6")


@pytest.mark.parametrize("name", ["standardize", "standardise", "Standardise"])
def test_either_spelling_standardises(name):
    assert normalize([2, 4, 6], name)[0].tolist() == [-1, 0, 1]
