"""The package's one door to Numba.

With `NUMBA_DISABLE_JIT=1` every function marked here stays plain Python, ready for a debugger.
"""

import contextlib
import functools
import hashlib
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from llvmlite import ir
from llvmlite.binding import add_symbol
from numba import config, njit, types
from numba.core import cgutils
from numba.core.caching import FunctionCache, IndexDataCacheFile, NullCache
from numba.extending import intrinsic, overload, register_jitable

__all__ = [
    "COMPILED",
    "LEAN",
    "add_symbol",
    "cgutils",
    "compiled_as",
    "fused",
    "inline",
    "intrinsic",
    "ir",
    "kernel",
    "lean_kernel",
    "spliced",
    "types",
    "version_for",
]

Function = TypeVar("Function", bound=Callable[..., Any])

COMPILED = not vars(config)["DISABLE_JIT"]

_OPTIONS: Any = {"error_model": "numpy", "no_cfunc_wrapper": True}
# Without Numba's runtime a function cannot allocate, and so pays nothing to count references.
LEAN: Any = _OPTIONS | {"_nrt": False}


def kernel(function: Function) -> Function:
    """Compile `function` on its first call, release the GIL while it runs, and cache it on disk.

    It may call compiled code only from its own folder and this one, where an edit renews its cache.
    """
    return _cached(function, _OPTIONS)


def lean_kernel(function: Function) -> Function:
    """A `kernel` that allocates nothing, and so can pass many arrays about at no cost."""
    return _cached(function, LEAN)


def _cached(function: Function, options: Any) -> Function:
    if not COMPILED:
        return function
    compiled = njit(nogil=True, **options)(function)
    try:
        compiled._cache = _DiskCache(function)
    except RuntimeError:  # no folder is writable
        compiled._cache = _NoCache()
    return cast(Function, compiled)


def version_for(function: Function, kind: type) -> Function:
    """A kernel's compiled version that takes the named tuple `kind`, if it has just one.

    Calling it skips Numba's look at the arguments' types, which costs as much as a tiny tree.
    """
    versions = [
        version.entry_point
        for signature, version in list(getattr(function, "overloads", {}).items())
        if any(getattr(argument, "instance_class", None) is kind for argument in signature)
    ]
    return cast(Function, versions[0]) if len(versions) == 1 else function


def inline(function: Function) -> Function:
    """Let kernels use `function`, which allocates nothing. From Python it runs as written."""
    return register_jitable(forceinline=True, **LEAN)(function)


def spliced(function: Function) -> Function:
    """Like `inline`, but pasted in as source.

    It may then return a slice of an array, and a long callee is optimised one time fewer.
    """
    return cast(Function, njit(inline="always")(function))


def fused(function: Function) -> Function:
    """Like `inline`, and a product may join a sum in one instruction, which rounds only once."""
    return register_jitable(forceinline=True, fastmath={"contract"}, **LEAN)(function)


def compiled_as(replacement: Callable[..., Any]) -> Callable[[Function], Function]:
    """Give a Python function another body inside kernels, such as a machine instruction.

    `replacement` takes the arguments' Numba types and returns the function to compile.
    """

    def register(function: Function) -> Function:
        overload(function, jit_options=LEAN | {"forceinline": True}, strict=False)(replacement)
        return function

    return register


@functools.cache
def _announce() -> None:
    print("ensemble: compiling for this machine, which takes some seconds once.", file=sys.stderr)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


@functools.cache
def _source_digest(folder: Path) -> str:
    paths = [*Path(__file__).parent.glob("*.py"), *folder.glob("*.py")]
    return _digest(b"".join(path.read_bytes() for path in sorted(paths)))


class _NoCache(NullCache):
    def load_overload(self, sig: Any, target_context: Any) -> None:
        _announce()


class _DiskCache(FunctionCache):
    """Numba's cache, which by itself misses an edit to a callee in another file."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        sources = _source_digest(Path(sys.modules[function.__module__].__file__ or "").parent)
        name = f"{function.__module__}.{function.__name__}"
        self._cache_file: Any = _CacheFiles(Path(self.cache_path), name, sources)

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        return sig, codegen.magic_tuple()  # Numba adds the closure, which differs in each process


class _CacheFiles:
    """One index per signature: two processes that share an index can mix up its entries."""

    def __init__(self, folder: Path, name: str, sources: str) -> None:
        self.folder, self.name, self.sources = folder, name, sources

    def _index(self, key: Any) -> IndexDataCacheFile:
        variant = _digest(repr((key, sys.version, vars(config)["BOUNDSCHECK"])).encode())
        return IndexDataCacheFile(
            self.folder, f"{self.name}-{self.sources}-{variant}", self.sources
        )

    def load(self, key: Any) -> Any:
        code = self._index(key).load(key)
        if code is None:
            _announce()
        return code

    def save(self, key: Any, code: Any) -> None:
        with contextlib.suppress(OSError):  # a full disk costs a compilation, not the fit
            self._index(key).save(key, code)
            for path in self.folder.glob(f"{self.name}-*.nb[ic]"):
                if self.sources not in path.name:
                    path.unlink()
