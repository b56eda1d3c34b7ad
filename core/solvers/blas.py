"""The routines of SciPy's BLAS and LAPACK that compiled code calls directly.

SciPy's own wrappers hold the interpreter lock. These are linked by name, since compiled code that
holds an address cannot be kept between runs. Fortran sees a C-order matrix transposed, so the lower
triangles here are upper ones to it.
"""

import numpy as np
from llvmlite import binding
from numba import types
from numba.extending import get_cython_function_address

from core.arrays import Floats
from core.compiled import kernel

_UPPER, _LEFT, _TRANSPOSED, _PLAIN, _ROW_SUMS = map(ord, "ULTNI")


def _link(library: str, name: str, arguments: int) -> types.ExternalFunction:
    address = get_cython_function_address(f"scipy.linalg.cython_{library}", name)
    binding.add_symbol(f"fitscope_{name}", address)
    return types.ExternalFunction(f"fitscope_{name}", types.void(*[types.voidptr] * arguments))


_dsyrk = _link("blas", "dsyrk", 10)
_dtrcon, _dtrsm = _link("lapack", "dtrcon", 10), _link("blas", "dtrsm", 11)
_dgeqrt, _dgemqrt = _link("lapack", "dgeqrt", 9), _link("lapack", "dgemqrt", 14)


@kernel(allocates=True)
def add_products(into: Floats, keep: float, vectors: Floats, size: int, length: int) -> None:
    """into ← keep · into + V Vᵀ, where V is vectors[:size, :length]."""
    a = np.array([_UPPER, _TRANSPOSED, size, length, vectors.shape[1], into.shape[1]], np.int32)
    f = np.array([1.0, keep])
    _dsyrk(
        a.ctypes, a[1:].ctypes, a[2:].ctypes, a[3:].ctypes, f.ctypes, vectors.ctypes,
        a[4:].ctypes, f[1:].ctypes, into.ctypes, a[5:].ctypes,
    )  # fmt: skip


@kernel(allocates=True)
def reciprocal_condition(lower: Floats, size: int) -> float:
    """An estimate for the leading triangle."""
    a = np.array([_ROW_SUMS, _UPPER, _PLAIN, size, lower.shape[1], 0], np.int32)
    found, work, places = np.zeros(1), np.empty(3 * size), np.empty(size, np.int32)
    _dtrcon(
        a.ctypes, a[1:].ctypes, a[2:].ctypes, a[3:].ctypes, lower.ctypes, a[4:].ctypes,
        found.ctypes, work.ctypes, places.ctypes, a[5:].ctypes,
    )  # fmt: skip
    return float(found[0])


@kernel(allocates=True)
def divide(vectors: Floats, lower: Floats, size: int) -> None:
    """v ← L⁻¹v, for the first `size` entries of each vector."""
    (count, length), one = vectors.shape, np.ones(1)
    a = np.array(
        [_LEFT, _UPPER, _TRANSPOSED, _PLAIN, size, count, lower.shape[1], length], np.int32
    )
    _dtrsm(
        a.ctypes, a[1:].ctypes, a[2:].ctypes, a[3:].ctypes, a[4:].ctypes, a[5:].ctypes,
        one.ctypes, lower.ctypes, a[6:].ctypes, vectors.ctypes, a[7:].ctypes,
    )  # fmt: skip


@kernel(allocates=True)
def find_mirrors(vectors: Floats) -> Floats:
    """QR in place, of at most as many vectors as they are long: a triangle, then the mirrors.

    Returns what `reflect` needs to apply a block of mirrors at once.
    """
    count, length = vectors.shape
    a = np.array([length, count, min(count, 32 if count > 96 else 16), 0], np.int32)
    blocks, work = np.empty((count, a[2])), np.empty((count, a[2]))
    _dgeqrt(
        a.ctypes, a[1:].ctypes, a[2:].ctypes, vectors.ctypes, a.ctypes, blocks.ctypes,
        a[2:].ctypes, work.ctypes, a[3:].ctypes,
    )  # fmt: skip
    return blocks


@kernel(allocates=True)
def reflect(vectors: Floats, mirrors: Floats, blocks: Floats, back: bool) -> None:
    """Multiply each vector by Qᵀ, or to go `back` by Q."""
    (count, length), (steps, block) = vectors.shape, blocks.shape
    a = np.array([_LEFT, _PLAIN if back else _TRANSPOSED, length, count, steps, block, 0], np.int32)
    work = np.empty((count, block))
    _dgemqrt(
        a.ctypes, a[1:].ctypes, a[2:].ctypes, a[3:].ctypes, a[4:].ctypes, a[5:].ctypes,
        mirrors.ctypes, a[2:].ctypes, blocks.ctypes, a[5:].ctypes, vectors.ctypes, a[2:].ctypes,
        work.ctypes, a[6:].ctypes,
    )  # fmt: skip
