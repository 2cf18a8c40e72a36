"""A cut at a height, and labels for units that were not clustered."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster
from sklearn.cluster import KMeans

import tutor
from tests.strategies import smooth_tables
from tutor import InputError, agglomerate, datasets, distances, normalize

PENGUINS = datasets.penguins()
OLD, NEW = PENGUINS[::2], PENGUINS[1::2]


@pytest.mark.parametrize(
    ("linkage", "height", "k"),
    [
        ("complete", 0, 4),
        ("complete", 3.9, 3),
        ("complete", 4, 2),
        ("ward", 2.5, 2),
        ("ward", 99, 1),
    ],
)
def test_a_cut_keeps_the_merges_at_or_below_the_height(linkage, height, k):
    tree = agglomerate(distances(datasets.abcd(), "sqeuclidean"), linkage)
    assert tree.cut(height=height).equals(tree.cut(k))


def test_a_height_is_not_lost_to_rounding_or_to_an_inversion():
    assert agglomerate(distances([0.1, 0.4, 2]), "single").cut(height=0.3).tolist() == [1, 1, 2]
    tree = agglomerate(distances([[0, 0], [10, 0], [5, 9], [40, 0]], "sqeuclidean"), "centroid")
    assert tree.cut(height=90).tolist() == [1, 2, 3, 4]


@given(smooth_tables(), st.floats(0.01, 0.99))
def test_a_cut_at_a_height_equals_scipys(x, share):
    tree = agglomerate(distances(x), "average")
    height = share * tree.levels[-1]
    assert (
        tutor.agreement(tree.cut(height=height), fcluster(tree.to_scipy(), height, "distance")) == 1
    )


@pytest.mark.parametrize("arguments", [{"k": 2, "height": 1}, {"height": np.nan}, {"height": "2"}])
def test_a_cut_takes_one_usable_number(arguments):
    with pytest.raises(InputError, match="either k or a height"):
        agglomerate(distances(datasets.abcd())).cut(**arguments)


def test_new_units_get_scikit_learns_labels():
    z, new = normalize(OLD), normalize(NEW, like=OLD)
    fit = tutor.kmeans(z, 3)
    peer = KMeans(3, init=fit.centers.to_numpy(), n_init=1).fit(z)
    assert fit.predict(new.iloc[:, ::-1]).tolist() == (peer.predict(new) + 1).tolist()
    assert fit.predict(new).index.equals(NEW.index)


@pytest.mark.parametrize(
    "cluster", [lambda z: tutor.kmeans(z, 4), lambda z: tutor.pam(distances(z, "manhattan"), 4)]
)
def test_old_units_keep_their_labels_and_raw_values_are_refused(cluster):
    z = normalize(OLD)
    fit = cluster(z)
    assert fit.predict(z).equals(fit.labels)
    assert fit.predict(z.iloc[-1]).equals(fit.labels[-1:])
    with pytest.raises(InputError, match="like=table"):
        fit.predict(NEW)


def test_distances_that_depend_on_the_whole_table_predict_nothing():
    with pytest.raises(InputError, match="Add the units to the table"):
        tutor.pam(distances(OLD, "gdm1"), 2).predict(NEW)
