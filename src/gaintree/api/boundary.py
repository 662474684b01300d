"""What every public function has in common.

Its signature lists its options. Each notice is logged once. Its errors and notices spell options as Python
does, although the rest of the code writes them as flags.
"""

import inspect
import logging
import os
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import wraps
from pathlib import PurePath
from typing import Any, TypeVar, cast

from msgspec import Struct

from gaintree.errors import GaintreeError
from gaintree.options.conversion import reject_unknown
from gaintree.options.fields import Field, fields_of

Function = TypeVar("Function", bound=Callable[..., Any])

LOGGER = logging.getLogger("gaintree")


@dataclass
class _Call:
    """Public functions call one another. The inner calls share this state of the outermost."""

    keeps_flags: bool
    arguments: Iterable[Any]
    logged: set[str]

    def spelled(self, message: str, users_values: Iterable[Any] = ()) -> str:
        if self.keeps_flags or "--" not in message:
            return message
        from gaintree.options.python_spelling import in_python_spelling

        values = (*self.arguments, *users_values)
        texts = [str(value) for value in values if isinstance(value, str | os.PathLike)]
        return in_python_spelling(message, [*texts, *(PurePath(text).name for text in texts)])


_CALL: ContextVar[_Call | None] = ContextVar("call", default=None)


def public(*groups: type[Struct], unlisted: Collection[str] = ()) -> Callable[[Function], Function]:
    """Mark a function that users call. Its `**options` are those of `groups`.

    They are listed in its signature and docstring, except for the `unlisted` ones. Any other is refused.
    """
    fields = fields_of(*groups)

    def decorate(function: Function) -> Function:
        signature = inspect.signature(function)
        own = [each for each in signature.parameters.values() if each.kind is not each.VAR_KEYWORD]
        known = dict.fromkeys([*fields, *(each.name for each in own if each.name != "self")])

        @wraps(function)
        def call(*arguments: Any, **options: Any) -> Any:
            with _calling(_Call(False, (*arguments, *options.values()), set())):
                reject_unknown(options, known)
                return function(*arguments, **options)

        if listed := {name: field for name, field in fields.items() if name not in unlisted}:
            parameters = [*own, *(_parameter(name, field) for name, field in listed.items())]
            call.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
            lines = [f"    {name}: {field.help}" for name, field in listed.items()]
            call.__doc__ = "\n".join([inspect.getdoc(function) or "", "", "Args:", *lines])
        return cast(Function, call)

    return decorate


def _parameter(name: str, field: Field) -> inspect.Parameter:
    kind = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(name, kind, default=field.default, annotation=field.python_type)


@contextmanager
def keeping_flags() -> Iterator[None]:
    """For commands, project files and documentation blocks, whose users do not write Python."""
    with _calling(_Call(True, (), set())):
        yield


@contextmanager
def _calling(call: _Call) -> Iterator[None]:
    if _CALL.get():
        yield
        return
    token = _CALL.set(call)
    try:
        yield
    except GaintreeError as error:
        error.args = (call.spelled(str(error)),)
        raise
    finally:
        _CALL.reset(token)


def _prepare_notice(record: logging.LogRecord) -> bool:
    """Respell a notice, and drop it if it is a repeat: one call may read a table twice, as `diff` does."""
    if (call := _CALL.get()) is None:
        return True
    message = call.spelled(record.getMessage(), getattr(record, "users_values", ()))
    if message in call.logged:
        return False
    call.logged.add(message)
    record.msg, record.args = message, ()
    return True


LOGGER.addFilter(_prepare_notice)
