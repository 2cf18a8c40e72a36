"""The usual mistakes that several topics share."""

import numpy as np
from numpy.typing import ArrayLike

from tutor.exercises.answers import Mistake

UNSQUARED = Mistake(
    "distances left unsquared",
    "You used the Euclidean distance, and its square is wanted here: take no square root.",
)
MANHATTAN = Mistake(
    "differences not squared", "You added the differences as they are. Square each one first."
)
POPULATION_SD = Mistake(
    "n in place of n − 1",
    "This course divides the sum of squares by n − 1, as pandas does. NumPy needs ddof=1 for that.",
)
VARIANCE = Mistake("variance in place of sd", "The sd is the square root of the variance.")
NOT_STANDARDISED = Mistake(
    "data not standardised",
    "This is what the raw values give, where the variable with the largest numbers decides.",
)
SUM_FOR_MEAN = Mistake("sum in place of mean", "Divide by the number of values.")
MEDIAN_FOR_MEAN = Mistake("median in place of mean", "That is the middle value, not the average.")
MERGES_COUNTED = Mistake("merges counted", "Count the branches that the cut crosses.")
CUT_TOO_HIGH = Mistake("cut too high", "One merge above the cut is counted.")


def of_a_mean(rows: ArrayLike) -> dict[Mistake, object]:
    """What a student may give in place of the mean of these rows."""
    values = np.asarray(rows)
    return {SUM_FOR_MEAN: values.sum(axis=0), MEDIAN_FOR_MEAN: np.median(values, axis=0)}
