"""The one way inner loops are compiled."""

import hashlib
import inspect
import os
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba

_CACHE_ROOT = os.environ.get("NUMBA_CACHE_DIR")
# Sums may be reordered so that they vectorise. NaN and infinity keep their meaning.
_FAST = {"reassoc", "contract", "nsz"}


def kernel[Function: Callable[..., Any]](
    signature: str | None = None, inline: bool = False, once: bool = False, allocates: bool = False
) -> Callable[[Function], Function]:
    """Compile a function with numba, releasing the interpreter lock while it runs.

    A kernel that Python calls gives its `signature`, so it is compiled at import and never in
    the middle of a request. Machine code is kept between runs when NUMBA_CACHE_DIR names a
    writable folder.

    A helper that only kernels call gives no signature. It is `inline` if it is part of a loop that
    should vectorise, and `once` if it has one caller, with which it then compiles sooner. Unless it
    `allocates` arrays it counts no references to them, which would dominate a small problem.
    """

    def compile_(function: Function) -> Function:
        folder = _cache_folder(_fingerprint(function.__globals__)) if signature else None
        if folder:
            numba.config.CACHE_DIR = folder
        compiler = numba.njit(
            *([signature] if signature else []),
            cache=folder is not None,
            nogil=True,
            fastmath=_FAST,
            error_model="numpy",
            forceinline=inline,
            inline="always" if once else "never",
            _nrt=allocates or signature is not None,
            no_rewrites=True,
            no_cpython_wrapper=signature is None,
            no_cfunc_wrapper=True,
        )
        return cast(Function, compiler(function))

    return compile_


def _fingerprint(module: dict[str, Any]) -> str:
    """A hash of a module, its constants, and the modules whose kernels it imports.

    numba notices a change only in a kernel's own file, and would serve stale helpers.
    """
    digest = hashlib.sha256(_source(__file__) + _source(module["__file__"]))
    digest.update(repr([v for v in module.values() if type(v) in (int, float)]).encode())
    helpers = (
        v.py_func for v in module.values() if isinstance(v, numba.core.dispatcher.Dispatcher)
    )
    others = {inspect.getfile(f): f.__globals__ for f in helpers if f.__globals__ is not module}
    for file in sorted(others):
        digest.update(_fingerprint(others[file]).encode())
    return digest.hexdigest()[:16]


@cache
def _source(file: str) -> bytes:
    return Path(file).read_bytes()


@cache
def _cache_folder(fingerprint: str) -> str | None:
    if not _CACHE_ROOT:
        return None
    folder = Path(_CACHE_ROOT, fingerprint)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return str(folder)
