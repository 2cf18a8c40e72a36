"""Cluster analysis in which every algorithm shows its steps.

`tutor.plot`, `tutor.widgets` and `tutor.exercises` load on first use, so that `import tutor`
does not pay for matplotlib and ipywidgets.
"""

from importlib import import_module
from types import ModuleType

from tutor import datasets, indices
from tutor._common.errors import InputError
from tutor._common.notation import settings
from tutor.analysis.call import analyze
from tutor.cluster.agreement import agreement, match_labels
from tutor.cluster.hierarchical import agglomerate
from tutor.cluster.kmeans import kmeans
from tutor.cluster.labels import vko
from tutor.cluster.optimum import optimal_partition
from tutor.cluster.pam import pam
from tutor.cluster.relocation import relocate
from tutor.cluster.results.medoids import Medoids
from tutor.cluster.results.partition import Partition
from tutor.cluster.results.tree import Tree
from tutor.cluster.starts import initial_centers
from tutor.io.reading import read_table
from tutor.io.writing import write_table
from tutor.metrics.distances import Distances, distances
from tutor.metrics.normalization import normalize
from tutor.selection.choice_of_k import choose_k
from tutor.selection.description import describe
from tutor.selection.hinov import hinov
from tutor.selection.procedure_search import search
from tutor.selection.replication import replicate

__version__ = "0.2.0"

__all__ = [
    "Distances",
    "InputError",
    "Medoids",
    "Partition",
    "Tree",
    "agglomerate",
    "agreement",
    "analyze",
    "choose_k",
    "datasets",
    "describe",
    "distances",
    "hinov",
    "indices",
    "initial_centers",
    "kmeans",
    "match_labels",
    "normalize",
    "optimal_partition",
    "pam",
    "read_table",
    "relocate",
    "replicate",
    "search",
    "settings",
    "vko",
    "write_table",
]


def __getattr__(name: str) -> ModuleType:
    if name in ("plot", "widgets", "exercises"):
        return import_module(f"tutor.{name}")
    raise AttributeError(f"module 'tutor' has no attribute '{name}'")
