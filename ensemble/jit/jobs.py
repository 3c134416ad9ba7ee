"""A job is a function and its arguments, as two addresses that another thread can follow."""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic

from ensemble.jit import COMPILED, LEAN, compiled_as

Job = tuple[Any, Any]

_INT = ir.IntType(64)
_ENTRY = ir.FunctionType(_INT, [_INT] * 4)  # (arguments, task, n_tasks, member) -> failed


def job_maker(function: Callable[..., None]) -> Callable[[tuple[Any, ...]], Job]:
    """For `function(task, n_tasks, member, *args)`, a function that turns `args` into a job.

    The job points into the stack, so it lasts only until the kernel that made it returns.
    """
    if not COMPILED:
        return lambda args: (function, args)
    options = LEAN | {"forceinline": True, "no_cpython_wrapper": True}
    compiled = njit(**options)(function)

    def type_job(_: Any, args: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            kinds = (types.int64,) * 3 + tuple(args)
            compiled.compile(kinds)
            body = compiled.overloads[kinds]
            context.add_linking_libs([body.library])
            entry = ir.Function(builder.module, _ENTRY, builder.module.get_unique_name("job"))
            entry.linkage = "internal"
            inside = ir.IRBuilder(entry.append_basic_block())
            address, *numbers = entry.args
            packed = inside.load(inside.inttoptr(address, values[0].type.as_pointer()))
            status, _ = context.call_internal_no_propagate(
                inside, body.fndesc, body.signature, numbers + cgutils.unpack_tuple(inside, packed)
            )
            inside.ret(inside.zext(status.is_error, _INT))
            places = entry, cgutils.alloca_once_value(builder, values[0])
            addresses = [builder.ptrtoint(place, _INT) for place in places]
            return context.make_tuple(builder, signature.return_type, addresses)

        return types.UniTuple(types.int64, 2)(args), generate

    return cast(Any, intrinsic(type_job))


def _type_call(_: Any, numbers: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        code, *rest = cgutils.unpack_tuple(builder, args[0])
        return builder.call(builder.inttoptr(code, _ENTRY.as_pointer()), rest)

    return types.int64(types.UniTuple(types.int64, 5)), generate


_call: Any = intrinsic(_type_call)


@compiled_as(lambda *_: lambda job, task, n_tasks, member: _call((*job, task, n_tasks, member)))
def do_task(job: Job, task: int, n_tasks: int, member: int) -> int:
    """Run one task. In a kernel, return 1 if it raised an error."""
    function, args = job
    function(task, n_tasks, member, *args)
    return 0
