"""Names for the array types used throughout."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Reals = NDArray[np.floating[Any]]
"""Of any precision."""
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

# glibc hands freed memory back to the system, and pays to fault it in again, until it has once
# freed a larger block. That can be a third of a sweep's time. This block is never touched.
np.empty(4_000_000)
