"""Pictures. Each takes `title=` and `ax=`, and returns the matplotlib Axes that it drew in."""

from tutor.views.plots.figures import panels
from tutor.views.plots.judging import indices, scree, search, silhouette
from tutor.views.plots.matrix import distance_matrix
from tutor.views.plots.results import dendrogram, levels, starts
from tutor.views.plots.units import min_max, profiles, scatter, slovenia

__all__ = [
    "dendrogram",
    "distance_matrix",
    "indices",
    "levels",
    "min_max",
    "panels",
    "profiles",
    "scatter",
    "scree",
    "search",
    "silhouette",
    "slovenia",
    "starts",
]
