"""Players that step through an algorithm, and a workbench for a table of your own."""

from tutor.widgets.explorer.controls import Explorer, explore
from tutor.widgets.methods.kmeans import kmeans
from tutor.widgets.methods.linkage import linkage
from tutor.widgets.methods.pam import pam
from tutor.widgets.methods.relocation import relocate
from tutor.widgets.methods.stations import stations
from tutor.widgets.methods.ward import ward
from tutor.widgets.player import Player

__all__ = [
    "Explorer",
    "Player",
    "explore",
    "kmeans",
    "linkage",
    "pam",
    "relocate",
    "stations",
    "ward",
]
