"""Names for the kinds of array and argument that recur throughout the package."""

from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.intp]
Bools: TypeAlias = NDArray[np.bool_]

TableLike: TypeAlias = pd.DataFrame | pd.Series | ArrayLike
LabelsLike: TypeAlias = pd.Series | ArrayLike
