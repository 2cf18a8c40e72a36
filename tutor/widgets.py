"""Players that step through an algorithm, and a workbench for a table of your own."""

from tutor.views.players.cutting import stations
from tutor.views.players.explorer import Explorer, explore
from tutor.views.players.merging import linkage, ward
from tutor.views.players.partitioning import kmeans, pam, relocate
from tutor.views.players.player import Player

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
