"""The loops that are called from outside, and the declared types of their arguments."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, get_args, get_origin

from gaintree.learn.loops.counting import pack_keys
from gaintree.learn.loops.level import count_and_score
from gaintree.learn.loops.routing import advance, count_children, descend, fill_children
from gaintree.learn.loops.structs import ArrayType

Loop = Callable[..., Any]
"""It returns an integer or nothing."""

LOOPS: tuple[Loop, ...] = (count_and_score, pack_keys, count_children, fill_children, advance, descend)


class TupleType(NamedTuple):
    kind: type
    """`tuple`, or the class of a named tuple."""
    items: tuple["ArgumentType", ...]


ArgumentType = TupleType | ArrayType | type
"""A plain type is int, float or bool."""


def signature(loop: Loop) -> TupleType:
    annotations = (each for name, each in loop.__annotations__.items() if name != "return")
    return TupleType(tuple, tuple(map(_declared, annotations)))


def _declared(annotation: Any) -> ArgumentType:
    if get_origin(annotation) is tuple:
        return TupleType(tuple, tuple(map(_declared, get_args(annotation))))
    if hasattr(annotation, "_fields"):
        return TupleType(annotation, tuple(map(_declared, annotation.__annotations__.values())))
    declared: ArgumentType = get_args(annotation)[1] if get_args(annotation) else annotation
    return declared


def flattened(declared: ArgumentType) -> Iterator[ArgumentType]:
    """The numbers and arrays, in the order in which they are passed to compiled code."""
    if isinstance(declared, TupleType):
        for item in declared.items:
            yield from flattened(item)
    else:
        yield declared
