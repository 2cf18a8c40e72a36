"""Cluster analysis in which every algorithm shows its steps.

`tutor.plot`, `tutor.widgets` and `tutor.exercises` load on first use, so that `import tutor`
does not pay for matplotlib and ipywidgets.
"""

from importlib import import_module
from types import ModuleType

from tutor import datasets, indices
from tutor.methods.choice_of_k import choose_k
from tutor.methods.description import describe
from tutor.methods.distance_matrix import Distances, distances
from tutor.methods.labels import agreement, match_labels, vko
from tutor.methods.leaders import kmeans
from tutor.methods.medoids import Medoids, pam
from tutor.methods.optimum import optimal_partition
from tutor.methods.partition import Partition
from tutor.methods.procedure_search import search
from tutor.methods.relocation import relocate
from tutor.methods.replication import replicate
from tutor.methods.starts import initial_centers
from tutor.methods.tree import Tree, agglomerate
from tutor.methods.variable_selection import hinov
from tutor.tables.errors import InputError
from tutor.tables.normalization import normalize
from tutor.tables.notation import settings
from tutor.tables.reading import read_table
from tutor.tables.writing import write_table

__version__ = "0.1.0"

__all__ = [
    "Distances",
    "InputError",
    "Medoids",
    "Partition",
    "Tree",
    "agglomerate",
    "agreement",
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
