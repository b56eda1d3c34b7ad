"""The two routines of SciPy's BLAS and LAPACK that compiled code calls directly.

Both work on the leading lower triangle of a C-order matrix, which Fortran sees as upper. They are
linked by name, since compiled code that holds an address cannot be kept between runs.
"""

import numpy as np
from llvmlite import binding
from numba import types
from numba.extending import get_cython_function_address
from numpy.typing import NDArray

from core.arrays import Floats
from core.compiled import kernel

Arguments = NDArray[np.int32]
"""Room for six integers, which Fortran takes by address."""

_UPPER, _TRANSPOSED = ord("U"), ord("T")


def _link(library: str, name: str, arguments: int) -> types.ExternalFunction:
    address = get_cython_function_address(f"scipy.linalg.cython_{library}", name)
    binding.add_symbol(f"fitscope_{name}", address)
    return types.ExternalFunction(f"fitscope_{name}", types.void(*[types.voidptr] * arguments))


_dpotrf, _dsyrk = _link("lapack", "dpotrf", 5), _link("blas", "dsyrk", 10)


@kernel()
def cholesky(matrix: Floats, size: int, a: Arguments) -> int:
    """Factor in place. Returns `size`, or 0 if the matrix is not positive definite."""
    a[0], a[1], a[2] = _UPPER, size, matrix.shape[1]
    _dpotrf(a.ctypes, a[1:].ctypes, matrix.ctypes, a[2:].ctypes, a[3:].ctypes)
    return size if a[3] == 0 else 0


@kernel()
def add_products(
    into: Floats, keep: float, vectors: Floats, size: int, length: int, a: Arguments, f: Floats
) -> None:
    """into ← keep · into + V Vᵀ, where V is vectors[:size, :length]. `f` is room for two floats."""
    a[0], a[1], a[2], a[3] = _UPPER, _TRANSPOSED, size, length
    a[4], a[5], f[0], f[1] = vectors.shape[1], into.shape[1], 1.0, keep
    _dsyrk(
        a.ctypes, a[1:].ctypes, a[2:].ctypes, a[3:].ctypes, f.ctypes, vectors.ctypes,
        a[4:].ctypes, f[1:].ctypes, into.ctypes, a[5:].ctypes,
    )  # fmt: skip
