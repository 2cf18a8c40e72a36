"""Pictures. Each takes `title=` and `ax=`, and returns the matplotlib Axes that it drew in."""

from tutor.plot.figures import panels
from tutor.plot.judging import indices, scree, search, silhouette
from tutor.plot.matrix import distance_matrix
from tutor.plot.results import dendrogram, elbow, levels, starts
from tutor.plot.units import min_max, profiles, scatter, slovenia
from tutor.plot.variables import boxplots, heatmap

__all__ = [
    "boxplots",
    "dendrogram",
    "distance_matrix",
    "elbow",
    "heatmap",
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
