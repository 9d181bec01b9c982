"""Teaches numba to treat a component as a C struct.

Compiled code sees a pointer to one struct that holds the component's numbers, its arrays and,
by value, the components inside it. The numbers are copied back when the call returns. Arrays
are borrowed from the Python object, so they carry no reference count, which would otherwise
cost more than a tabular update. A component that is held in several fields is stored in the
first of them, and the others point there.
"""

import inspect
import operator
from collections.abc import Iterator
from functools import cache
from typing import Any, TypeVar

import numba
from numba import types
from numba.core import cgutils, ir
from numba.core.datamodel import default_manager
from numba.core.imputils import (
    fix_returning_optional,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
)
from numba.core.rewrites import Rewrite, register_rewrite
from numba.core.targetconfig import ConfigStack
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr
from numba.extending import NativeValue, models, register_model, type_callable, unbox

from headstart.core.compile.linking import helper_options
from headstart.core.fingerprint import digest, fingerprint, is_ours

T = TypeVar("T")


class ComponentType(types.Type):
    """A component class with the types of its fields and the values of its constants."""

    mutable = True

    def __init__(
        self,
        cls: type,
        members: dict[str, Any],
        constants: dict[str, Any],
        local: dict[str, int],
        repeats: list[str],
    ) -> None:
        self.cls, self.members, self.constants, self.local = cls, members, constants, local
        self.repeats = repeats  # fields whose component an earlier field holds too
        inner = {n: m for n, m in members.items() if isinstance(m, ComponentType)}
        self.embedded = {n: m for n, m in inner.items() if n not in repeats}
        self.shares: bool = bool(repeats) or any(m.shares for m in inner.values())
        self.slots = {name: slot for slot, name in enumerate(members, start=1)}
        code = fingerprint(frozenset([cls.__module__]))
        super().__init__(f"{cls.__name__}#{digest(cls, members, constants, local, repeats, code)}")

    @property
    def key(self) -> tuple[type, str]:
        return self.cls, self.name

    def __repr__(self) -> str:
        return self.name


class BufferType(types.CPointer):
    """A flat array as a pointer and a length. Only bounds-checked code reads the length."""

    def __init__(self, array: Any) -> None:
        self.array = array
        super().__init__(array.dtype)


@register_model(BufferType)
class BufferModel(models.StructModel):
    def __init__(self, manager: Any, typ: BufferType) -> None:
        super().__init__(manager, typ, [("data", types.CPointer(typ.dtype)), ("size", types.intp)])


def _item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """The address of `buffer[index]`."""
    buffer = context.make_helper(builder, signature.args[0], arguments[0])
    index = context.cast(builder, arguments[1], signature.args[1], types.intp)
    if context.enable_boundscheck:
        index = builder.select(
            cgutils.is_neg_int(builder, index), builder.add(index, buffer.size), index
        )
        cgutils.do_boundscheck(context, builder, index, buffer.size)
    return builder.gep(buffer.data, [index])


@lower_builtin(operator.getitem, BufferType, types.Integer)
def _get_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.load(_item(context, builder, signature, arguments))


@lower_builtin(operator.setitem, BufferType, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    value = context.cast(builder, arguments[2], signature.args[2], signature.args[0].dtype)
    builder.store(value, _item(context, builder, signature, arguments))


@register_model(ComponentType)
class ComponentModel(models.PrimitiveModel):
    def __init__(self, manager: Any, typ: ComponentType) -> None:
        parts = [manager[types.pyobject].get_value_type()]  # slot 0: where to copy back
        for name, member in typ.members.items():
            model = manager[member]
            parts.append(model.struct if name in typ.embedded else model.get_value_type())
        self.struct = cgutils.ir.LiteralStructType(parts)
        super().__init__(manager, typ, self.struct.as_pointer())


def _slot(builder: Any, pointer: Any, slot: int) -> Any:
    return cgutils.gep_inbounds(builder, pointer, 0, slot)


def _constant_type(value: Any) -> Any:
    return {bool: types.boolean, int: types.int64, float: types.float64}[type(value)]


@infer_getattr
class ComponentAttributes(AttributeTemplate):
    key = ComponentType

    def generic_resolve(self, typ: ComponentType, name: str) -> Any:
        if name in typ.constants:
            return _constant_type(typ.constants[name])
        if name in typ.members:
            return typ.members[name]
        function = getattr(typ.cls, name, None)
        if not inspect.isfunction(function):
            return None
        template = _python_method if hasattr(function, "interpreted") else _method
        return types.BoundFunction(template(inspect.unwrap(function)), typ)


@cache
def _compiled(function: Any, checked: bool) -> Any:
    options = helper_options(function) | {"boundscheck": checked}
    return numba.njit(function, forceinline=True, **options)


def _has_arrays(typ: Any) -> bool:
    if isinstance(typ, ComponentType):
        return any(map(_has_arrays, typ.members.values()))
    return isinstance(typ, types.Array | BufferType)


@cache
def _method(function: Any) -> type:
    """The typing and the lowering of calls to one method, which is always inlined."""
    ours = is_ours(function.__module__)

    def variant(arguments: Any) -> Any:
        """Ours are bounds-checked when their caller is: a user may pass a short array."""
        inherited = ConfigStack().top().boundscheck and any(map(_has_arrays, arguments))
        return _compiled(function, not ours or bool(inherited))

    class Method(AbstractTemplate):
        key = (ComponentType, function)

        def generic(self, arguments: Any, keywords: Any) -> Any:
            typ = numba.typeof(variant((self.this, *arguments, *keywords.values())))
            return typ.get_call_type(self.context, (self.this, *arguments), keywords).as_method()

    @lower_builtin(Method.key, ComponentType, types.VarArg(types.Any))
    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result = variant(signature.args).overloads[signature.args]
        context.add_linking_libs([result.library])
        status, value = context.call_internal_no_propagate(
            builder, result.fndesc, signature, arguments
        )
        with cgutils.if_unlikely(builder, status.is_error):
            if not ours:
                _note_failure(context.get_python_api(builder), arguments[0], function.__name__)
            context.call_conv.return_status_propagate(builder, status)
        return fix_returning_optional(context, builder, signature, status, value)

    return Method


def _note_failure(python: Any, component: Any, method: str) -> None:
    """Emit a call of `Component._failed_in`, since compiled exceptions have no traceback."""
    gil, builder = python.gil_ensure(), python.builder
    with python.err_push():
        name = python.string_from_string(python.context.insert_const_string(builder.module, method))
        owner = builder.load(_slot(builder, component, 0))
        python.decref(python.call_method(owner, "_failed_in", [name]))
        python.decref(name)
    python.gil_release(gil)


@cache
def _python_method(function: Any) -> type:
    """The same for a method that stays Python, and is called on the component's object."""

    class Method(AbstractTemplate):
        key = (ComponentType, function)

        def generic(self, arguments: Any, keywords: Any) -> Any:
            signature = types.none(self.this, *map(types.unliteral, arguments))
            return signature.replace(pysig=inspect.signature(function)).as_method()

    @lower_builtin(Method.key, ComponentType, types.VarArg(types.Any))
    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        python = context.get_python_api(builder)
        gil, owner = python.gil_ensure(), builder.load(_slot(builder, arguments[0], 0))
        numbers = list(map(python.from_native_value, signature.args[1:], arguments[1:]))
        result = python.call_method(owner, function.__name__, numbers)
        for each in (*numbers, result):
            python.decref(each)
        python.gil_release(gil)
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, result)):
            context.call_conv.return_exc(builder)
        return context.get_dummy_value()

    return Method


@lower_getattr_generic(ComponentType)
def _get(context: Any, builder: Any, typ: ComponentType, pointer: Any, name: str) -> Any:
    if name in typ.constants:
        return context.get_constant(_constant_type(typ.constants[name]), typ.constants[name])
    member, slot = typ.members[name], _slot(builder, pointer, typ.slots[name])
    if name in typ.embedded:
        return slot
    if isinstance(member, types.Array):
        array = context.make_array(member)(context, builder, builder.load(slot))
        array.meminfo = cgutils.get_null_value(array.meminfo.type)
        array.parent = cgutils.get_null_value(array.parent.type)
        return array._getvalue()
    return builder.load(slot)


@lower_setattr_generic(ComponentType)
def _set(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    (typ, given), (pointer, value) = signature.args, arguments
    member = typ.members.get(name)
    if not isinstance(member, types.Number | types.Boolean):
        raise TypeError(f"compiled code can only assign to numbers, and '{name}' is not one")
    stored = context.cast(builder, value, given, member)
    if isinstance(given, types.Float) and isinstance(member, types.Integer):
        lost = builder.fcmp_unordered("!=", value, context.cast(builder, stored, member, given))
        with cgutils.if_unlikely(builder, lost):
            problem = f"{typ.cls.__name__}.{name} is an int, and cannot hold a fraction"
            context.call_conv.return_user_exc(builder, ValueError, (problem,))
    builder.store(stored, _slot(builder, pointer, typ.slots[name]))


@register_rewrite("after-inference")
class AssignUncast(Rewrite):
    """Hands `_set` a float as it is, where numba would first drop its fraction in silence."""

    def match(self, function: Any, block: Any, typemap: Any, calltypes: Any) -> bool:
        for line in block.find_insts(ir.SetAttr):
            target, given = typemap[line.target.name], typemap[line.value.name]
            if isinstance(target, ComponentType) and isinstance(given, types.Float):
                calltypes[line] = calltypes.pop(line).replace(args=(target, given))
        return False  # the code itself stays as it is


def _read(typ: ComponentType, obj: Any, pointer: Any, c: Any, done: list[Any]) -> None:
    """Fill the struct at `pointer` from `obj`. `done` lists the components read so far."""
    builder = c.builder
    builder.store(obj, _slot(builder, pointer, 0))
    done.append((typ, obj, pointer))
    for name, member in typ.members.items():
        attribute = c.pyapi.object_getattr_string(obj, name)
        slot = _slot(builder, pointer, typ.slots[name])
        if name in typ.embedded:
            _read(member, attribute, slot, c, done)
        elif name in typ.repeats:
            first = slot.type.pointee(None)
            for other, owner, struct in done:
                if other == member:
                    same = builder.icmp_unsigned("==", owner, attribute)
                    first = builder.select(same, struct, first)
            builder.store(first, slot)
        else:
            held = member.array if isinstance(member, BufferType) else member
            value = c.unbox(held, attribute).value
            c.context.nrt.decref(builder, held, value)  # the component keeps it alive
            if isinstance(member, BufferType):
                array = c.context.make_array(held)(c.context, builder, value)
                value = cgutils.make_anonymous_struct(builder, [array.data, array.nitems])
            builder.store(value, slot)
        c.pyapi.decref(attribute)


@unbox(ComponentType)
def _unbox(typ: ComponentType, obj: Any, c: Any) -> Any:
    pointer = cgutils.alloca_once(c.builder, c.context.data_model_manager[typ].struct)
    _read(typ, obj, pointer, c, [])

    def finish() -> None:
        with c.pyapi.err_push():  # or an exception from an interpreted method could be lost
            _write_back(typ, pointer, c)

    return NativeValue(pointer, c.pyapi.c_api_error(), finish)


def _write_back(typ: ComponentType, pointer: Any, c: Any) -> None:
    obj = c.builder.load(_slot(c.builder, pointer, 0))
    for name, member in typ.members.items():
        slot = _slot(c.builder, pointer, typ.slots[name])
        if name in typ.embedded:
            _write_back(member, slot, c)
        elif isinstance(member, types.Number | types.Boolean):
            value = c.pyapi.from_native_value(member, c.builder.load(slot))
            c.pyapi.object_setattr_string(obj, name, value)
            c.pyapi.decref(value)


def _local_arrays(builder: Any, typ: ComponentType, pointer: Any) -> Iterator[tuple[Any, int]]:
    """Where the address of each local array's data is kept, and the array's length."""
    for name, member in typ.members.items():
        slot = _slot(builder, pointer, typ.slots[name])
        if name in typ.embedded:
            yield from _local_arrays(builder, member, slot)
        elif name in typ.local:
            data = default_manager[member].get_field_position("data")
            yield _slot(builder, slot, data), typ.local[name]


def _copy(builder: Any, source: Any, destination: Any, length: int) -> None:
    item = source.type.pointee
    size = builder.ptrtoint(
        builder.gep(item.as_pointer()(None), [cgutils.intp_t(1)]), cgutils.intp_t
    )
    cgutils.raw_memcpy(builder, destination, source, cgutils.intp_t(length), size)


def localise(component: T) -> T:
    """A private copy, whose numbers compiled code can keep in registers until `restore`."""
    return component


def restore(component: T, local: T) -> None:
    """Copy the numbers and local arrays of `local`, made by `localise`, back into `component`."""


type_callable(localise)(lambda context: lambda component: component)
type_callable(restore)(lambda context: lambda component, local: types.none)


@lower_builtin(localise, ComponentType)
def _localise(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    if signature.args[0].shares:  # a copy's pointers would still lead into the original
        return arguments[0]
    local = cgutils.alloca_once_value(builder, builder.load(arguments[0]))
    for slot, length in _local_arrays(builder, signature.args[0], local):
        heap = builder.load(slot)
        stack = cgutils.alloca_once(builder, heap.type.pointee, size=length)
        _copy(builder, heap, stack, length)
        builder.store(stack, slot)
    return local


@lower_builtin(restore, ComponentType, ComponentType)
def _restore(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    if signature.args[0].shares:
        return context.get_dummy_value()
    originals, copies = (list(_local_arrays(builder, signature.args[0], a)) for a in arguments)
    for (original, length), (copy, _) in zip(originals, copies, strict=True):
        _copy(builder, builder.load(copy), builder.load(original), length)
        builder.store(builder.load(original), copy)
    builder.store(builder.load(arguments[1]), arguments[0])
    return context.get_dummy_value()
