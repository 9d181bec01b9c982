"""How numba compiles a kernel, and the methods and helpers that are linked into it.

Left alone, numba optimises every function and makes machine code of it, and does both again in
each caller, so the innermost ones are compiled a dozen times. Only kernels are ever called from
Python. All else therefore stays LLVM IR, and is optimised once, as part of its kernel.
"""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.rewrites import Rewrite, register_rewrite

from headstart.core.compile.fractions import check_writes_to_state
from headstart.core.fingerprint import is_ours


def options(function: Any) -> dict[str, Any]:
    return {
        "error_model": "numpy",
        # Bounds checks cost up to a quarter, so only users' code, and what it calls, has them.
        "boundscheck": not is_ours(function.__module__),
        "no_cfunc_wrapper": True,
    }


def helper_options(function: Any) -> dict[str, Any]:
    """For a function that only compiled code calls."""
    return options(function) | {"no_cpython_wrapper": True, "pipeline_class": _HelperCompiler}


class _HelperCompiler(Compiler):
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _HelperLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


@register_rewrite("before-inference")
class _CheckUsersWrites(Rewrite):
    def __init__(self, state: Any) -> None:
        # numba tries this on all that it compiles, other libraries' code included.
        linked = isinstance(state.get("library"), _HelperLibrary) and "func_id" in state
        self.wanted = linked and not is_ours(state.func_id.modname)

    def match(self, function: Any, block: Any, typemap: Any, calltypes: Any) -> bool:
        if self.wanted:
            check_writes_to_state(block)
        return False  # the block is changed in place


class _HelperLibrary(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        self._finalized = True
        self._get_module_for_linking()  # a copy for callers, taken while it has its functions
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = "available_externally"  # so LLVM emits no code for it
