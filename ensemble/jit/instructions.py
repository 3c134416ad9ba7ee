"""Machine instructions that Numba does not offer, each beside the Python that it stands for."""

import ctypes
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ensemble.jit import add_symbol, cgutils, compiled_as, intrinsic, ir, types

_INT32 = ir.IntType(32)


def _on_cell(result: Any, emit: Callable[..., Any]) -> Any:
    """An intrinsic that runs `emit(builder, address of array.flat[index], *values)`."""

    @intrinsic
    def instruction(_: Any, array: Any, index: Any, values: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            cells = context.make_array(array)(context, builder, args[0]).data
            operands = cgutils.unpack_tuple(builder, args[2])
            return emit(builder, builder.gep(cells, [args[1]]), *operands)

        return result(array, types.intp, values), generate

    return instruction


def _emit_add_lanes(builder: Any, address: Any, *values: Any) -> None:
    lanes = ir.Constant(ir.VectorType(ir.DoubleType(), len(values)), None)
    for lane, value in enumerate(values):
        lanes = builder.insert_element(lanes, value, _INT32(lane))
    address = builder.bitcast(address, lanes.type.as_pointer())
    builder.store(builder.fadd(builder.load(address, align=8), lanes), address, align=8)


def _emit_prefetch(builder: Any, address: Any) -> None:
    address = builder.bitcast(address, cgutils.voidptr_t)
    signature = ir.FunctionType(ir.VoidType(), [address.type, _INT32, _INT32, _INT32])
    function = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
    builder.call(function, [address, _INT32(0), _INT32(3), _INT32(1)])  # to read, to keep, data


def _type_larger(_: Any, a: Any, b: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        double = ir.DoubleType()
        maxnum = builder.module.declare_intrinsic(
            "llvm.maxnum", [double], ir.FunctionType(double, [double] * 2)
        )
        return builder.call(maxnum, args, fastmath=("nnan", "nsz"))

    return types.float64(types.float64, types.float64), generate


_larger: Any = intrinsic(_type_larger)
_add_lanes = _on_cell(types.void, _emit_add_lanes)
_prefetch = _on_cell(types.void, _emit_prefetch)
_read = _on_cell(types.int64, lambda builder, cell: builder.load_atomic(cell, "acquire", 8))
_add = _on_cell(types.int64, lambda builder, *args: builder.atomic_rmw("add", *args, "acq_rel"))
_swap = _on_cell(types.int64, lambda builder, *args: builder.atomic_rmw("xchg", *args, "acq_rel"))

if sys.platform == "win32":
    _system_yield = ctypes.windll.kernel32.SwitchToThread
else:
    _system_yield = ctypes.CDLL(None).sched_yield
add_symbol("ensemble_yield", ctypes.cast(_system_yield, ctypes.c_void_p).value)
_yield = types.ExternalFunction("ensemble_yield", types.int32())


@compiled_as(lambda *_: lambda array, index, values: _add_lanes(array, index, values))
def add_lanes(array: NDArray[np.float64], index: Any, values: tuple[float, ...]) -> None:
    """Add `values` to neighbouring cells of a contiguous array, as one vector."""
    array.reshape(-1)[index : index + len(values)] += values


@compiled_as(lambda *_: lambda a, b: _larger(a, b))
def larger(a: float, b: float) -> float:
    """`max` for numbers that are not NaN, which lets a search for the largest run on vectors."""
    return max(a, b)


@compiled_as(lambda *_: lambda array, index: _prefetch(array, index, ()))
def prefetch(array: NDArray[Any], index: Any) -> None:
    """Start to fetch `array.flat[index]` from memory, without waiting for it."""


@compiled_as(lambda *_: lambda array, index: _read(array, index, ()))
def atomic_read(array: NDArray[np.int64], index: int) -> int:
    """Read a cell that other threads write."""
    return int(array[index])


@compiled_as(lambda *_: lambda array, index, value: _swap(array, index, (np.int64(value),)))
def atomic_write(array: NDArray[np.int64], index: int, value: int) -> None:
    """Write a cell. A thread that sees the value also sees everything written before it."""
    array[index] = value


@compiled_as(lambda *_: lambda array, index, value: _add(array, index, (np.int64(value),)))
def atomic_add(array: NDArray[np.int64], index: int, value: int) -> int:
    """Add to a cell that other threads use, and return what it held."""
    array[index] += value
    return int(array[index]) - value


@compiled_as(lambda: lambda: _yield())
def give_way() -> None:
    """Let another thread have this core, if one is waiting."""
