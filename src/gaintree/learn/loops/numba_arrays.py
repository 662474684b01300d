"""Teaches Numba a plainer kind of array than its own: a pointer and a shape.

It can be indexed, but has no slices and no negative indexes. So the loops compile and run faster.
"""
# mypy: allow-subclassing-any, allow-untyped-decorators

import operator
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, make_attribute_wrapper, models, register_model, type_callable

# Where NumPy's C struct of an array has these, in 8-byte words after the header that every Python object has.
DATA, DIMENSIONS = 0, 2


class PlainArray(types.Type):
    def __init__(self, dtype: Any, ndim: int) -> None:
        self.dtype, self.ndim = dtype, ndim
        # As in Python, all integers that are read have one type, so that no function is compiled twice.
        self.read_as = types.int64 if isinstance(dtype, types.Integer) else dtype
        super().__init__(f"PlainArray({dtype}, {ndim})")


@register_model(PlainArray)
class PlainArrayModel(models.StructModel):
    def __init__(self, manager: Any, array: PlainArray) -> None:
        members = [("data", types.CPointer(array.dtype)), ("shape", types.UniTuple(types.int64, array.ndim))]
        super().__init__(manager, array, members)


make_attribute_wrapper(PlainArray, "shape", "shape")


def from_numpy(context: Any, builder: Any, kind: PlainArray, address: Any) -> Any:
    """Code that makes a plain array from the address of a NumPy array."""
    fields = builder.add(address, address.type(object.__basicsize__))
    array = cgutils.create_struct_proxy(kind)(context, builder)
    array.data = builder.inttoptr(word_at(builder, fields, DATA), array.data.type)
    dimensions = word_at(builder, fields, DIMENSIONS)
    array.shape = cgutils.pack_array(
        builder, [word_at(builder, dimensions, axis) for axis in range(kind.ndim)]
    )
    return array._getvalue()


def word_at(builder: Any, address: Any, place: int) -> Any:
    words = builder.inttoptr(address, address.type.as_pointer())
    return builder.load(builder.gep(words, [address.type(place)]))


@type_callable(len)
def _type_of_len(context: Any) -> Any:
    return lambda array: types.int64 if isinstance(array, PlainArray) else None


@type_callable(operator.getitem)
def _type_of_getitem(context: Any) -> Any:
    return lambda array, index: array.read_as if isinstance(array, PlainArray) else None


@type_callable(operator.setitem)
def _type_of_setitem(context: Any) -> Any:
    return lambda array, index, value: types.none if isinstance(array, PlainArray) else None


@lower_builtin(len, PlainArray)
def _len(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.extract_value(arguments[0], [1, 0])


@lower_builtin(operator.getitem, PlainArray, types.Any)
def _getitem(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    dtype = signature.args[0].dtype
    value = context.unpack_value(builder, dtype, _item(context, builder, signature, arguments))
    return context.cast(builder, value, dtype, signature.return_type)


@lower_builtin(operator.setitem, PlainArray, types.Any, types.Any)
def _setitem(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    dtype = signature.args[0].dtype
    value = context.cast(builder, arguments[2], signature.args[2], dtype)
    context.pack_value(builder, dtype, value, _item(context, builder, signature, arguments))
    return context.get_dummy_value()


def _item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """A pointer to array[index] or to array[row, column]."""
    array, index = arguments[:2]
    if signature.args[0].ndim == 1:
        place = context.cast(builder, index, signature.args[1], types.int64)
    else:
        row, column = (
            context.cast(builder, builder.extract_value(index, axis), kind, types.int64)
            for axis, kind in enumerate(signature.args[1])
        )
        place = builder.add(builder.mul(row, builder.extract_value(array, [1, 1])), column)
    return builder.gep(builder.extract_value(array, 0), [place], inbounds=True)
