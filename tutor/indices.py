"""Indices that judge a partition. `tutor.choose_k` computes them all over a range of k."""

from tutor.selection.distance_indices import (
    baker_hubert,
    c_index,
    explain_silhouette,
    hubert_levine,
    silhouette,
    silhouette_widths,
)
from tutor.selection.gap_statistic import gap
from tutor.selection.variance_indices import (
    calinski_harabasz,
    davies_bouldin,
    hartigan,
    krzanowski_lai,
)

__all__ = [
    "baker_hubert",
    "c_index",
    "calinski_harabasz",
    "davies_bouldin",
    "explain_silhouette",
    "gap",
    "hartigan",
    "hubert_levine",
    "krzanowski_lai",
    "silhouette",
    "silhouette_widths",
]
