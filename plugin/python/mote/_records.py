"""Dataclasses that stand for structs which the library passes by value."""

import ctypes
import dataclasses
import typing
from collections.abc import Callable
from typing import Any, Literal, TypeVar

from ._library import decode, encode
from ._structs import struct

Record = TypeVar("Record")

_C_TYPES: dict[Any, Any] = {
    bool: ctypes.c_bool,
    int: ctypes.c_int,
    float: ctypes.c_double,
    str: ctypes.c_char_p,
}


def _c_type(hint: Any) -> Any:
    """A Literal is an enum in that order, and Annotated names any other C type."""
    return (
        ctypes.c_int
        if typing.get_origin(hint) is Literal
        else _C_TYPES.get(hint) or hint.__metadata__[0]
    )


def _fields(record: Any) -> list[tuple[str, Any]]:
    return [(field.name, field.type) for field in dataclasses.fields(record)]


def mirrors(c_name: str) -> Callable[[type[Record]], type[Record]]:
    def register(record: type[Record]) -> type[Record]:
        _C_TYPES[record] = struct(c_name, **{name: _c_type(hint) for name, hint in _fields(record)})
        return record

    return register


def struct_of(record: type) -> Any:
    return _C_TYPES[record]


def from_c(hint: Any, value: Any) -> Any:
    if isinstance(hint, type) and dataclasses.is_dataclass(hint):
        return hint(*(from_c(inner, getattr(value, name)) for name, inner in _fields(hint)))
    if typing.get_origin(hint) is Literal:
        return typing.get_args(hint)[value]
    if isinstance(value, ctypes.Array):
        return tuple(from_c(None, each) for each in value)
    return decode(value) if value is None or isinstance(value, bytes) else value


def choice(literal: Any, word: str) -> int:
    words = typing.get_args(literal)
    if word not in words:
        raise ValueError(f"expected one of {', '.join(words)}, not {word!r}")
    return words.index(word)


def to_c(record: Any) -> Any:
    made = struct_of(type(record))()
    for name, hint in _fields(record):
        value = getattr(record, name)
        if typing.get_origin(hint) is Literal:
            value = choice(hint, value)
        elif hint is str:
            value = encode(value)
        elif issubclass(_c_type(hint), ctypes.Array):
            value = tuple(value)
        setattr(made, name, value)
        kept = getattr(made, name)
        # ctypes would wrap an integer that does not fit, and pad a tuple that is too short.
        if (tuple(kept) if isinstance(kept, ctypes.Array) else kept) != value:
            raise ValueError(f"{name} cannot be {value}")
    return made
