"""The shape that every group of features has."""

import numpy as np
from numpy.typing import NDArray

Column = NDArray[np.float64]  # one value for each candidate
Features = dict[str, Column]
