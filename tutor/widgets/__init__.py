"""Players that step through an algorithm, and a workbench for a table of your own."""

from tutor.widgets.explorer.controls import Explorer, explore
from tutor.widgets.merge_players import linkage, ward
from tutor.widgets.partition_players import kmeans, pam, relocate
from tutor.widgets.player import Player
from tutor.widgets.stations_player import stations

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
