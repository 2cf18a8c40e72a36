"""The choices, each decided here on its own grounds."""

import re

from tests.exercises.solvers.sheet import solves

RIGHT_OPTIONS = {
    "distance.next_step": "Standardise",
    "linkage.chaining": "single",
    "linkage.leaf_order": "different clusters until the very last merge",
    "own_data.missing_values": "Leave out that variable",
    "procedure.across_distances": "Neither",
    "procedure.suspicious_winner": "Look at the lone herd",
    "scales.ordinal": "Nothing",
    "stations.why_it_moves": "Both centres shift",
}
for name, words in RIGHT_OPTIONS.items():
    solves(name)(lambda sheet, r, words=words: [sheet.option(words)])

SIGNS_OF_SCALE = {
    "nominal": "breed|type|colour",
    "ordinal": "damage|class|rank",
    "interval": "°C|year",
    "ratio": "litres|euros|number of",
}


@solves("scales.name_scales")
def name_scales(sheet, r):
    return [
        next(scale for scale, signs in SIGNS_OF_SCALE.items() if re.search(signs, variable))
        for variable in re.findall(r"^\d\. (.*)", sheet.text, re.MULTILINE)
    ]


@solves("kmeans.many_starts")
def many_starts(sheet, r):
    lowest = min(map(float, re.findall(r"at (?:VKO )?(\d+(?:\.\d)?)", sheet.text)))
    return [sheet.option(f"VKO {lowest:g}, as the best found")]


@solves("procedure.stability")
def stability(sheet, r):
    return [sheet.option(f"With {sheet.table().iloc[0].idxmax()}, other samples")]
