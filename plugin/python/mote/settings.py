"""Keyword arguments to the library's settings, by way of its own tables."""

import ctypes
import difflib
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from . import _structs
from ._library import PathLike, attempt, call, decode, encode, terminated

Value = PathLike | bool | float | Iterable[float] | None

_TABLES = {
    "transport": ("transport", ["transport", "device"]),
    "piv": ("piv", ["piv", "device"]),
    "recording": ("piv", ["recording", "piv", "device"]),
}


@dataclass(frozen=True)
class Setting:
    name: str
    help: str
    unit: str
    choices: tuple[str, ...]


def find_kind(name: str) -> Any:
    return call(ctypes.POINTER(_structs.SourceKind), "mote_source_find_kind", encode(name))


class Table:
    """A settings struct at its defaults, and the description of its fields."""

    def __init__(self, kind: str, name: str) -> None:
        tables = terminated(find_kind(kind).contents.tables, lambda table: table.name)
        table = next(each for each in tables if decode(each.name) == name)
        self.struct = ctypes.create_string_buffer(table.size)
        if table.set_defaults:
            table.set_defaults(self.struct)
        entries = ctypes.cast(table.settings(), ctypes.POINTER(_structs.Setting))
        self.fields = {
            decode(entry.name).replace("-", "_"): entry
            for entry in terminated(entries, lambda entry: entry.name)
        }


def tables_of(engine: str) -> list[Table]:
    kind, names = _TABLES[engine]
    return [Table(kind, name) for name in names]


def describe_settings(engine: Literal["transport", "piv", "recording"]) -> list[Setting]:
    """The keyword arguments of Transport, PIV or Recording."""
    return [
        Setting(name, decode(it.help), decode(it.unit), tuple(map(decode, terminated(it.choices))))
        for table in tables_of(engine)
        for name, it in table.fields.items()
    ]


def _as_text(value: Any) -> PathLike:
    if isinstance(value, str | os.PathLike):
        return value
    # A NumPy scalar prints too few digits to give back its value as a double.
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, Iterable):
        return ",".join(str(_as_text(each)) for each in value)
    return str(value)


def apply(tables: list[Table], settings: Mapping[str, Value]) -> None:
    """None leaves a setting as it is."""
    owners = {name: table for table in tables for name in table.fields}
    for name, value in settings.items():
        if name not in owners:
            guesses = difflib.get_close_matches(name, owners, 1)
            hint = f"; did you mean {guesses[0]}?" if guesses else ""
            raise TypeError(f"there is no setting {name}{hint}")
        if value is not None:
            field = ctypes.byref(owners[name].fields[name])
            attempt("mote_setting_parse", field, encode(_as_text(value)), owners[name].struct)


def parse(engine: str, settings: Mapping[str, Value]) -> list[Any]:
    tables = tables_of(engine)
    apply(tables, settings)
    return [table.struct for table in tables]


def parse_recording(file: PathLike | None, settings: Mapping[str, Value]) -> Any:
    """A recording's struct holds the other two."""
    tables = tables_of("recording")
    whole = tables[0].struct
    if file is not None:
        attempt("mote_recording_read_settings", encode(file), whole)
    for table in tables[1:]:
        owner = ctypes.c_void_p()
        name = next(iter(table.fields.values())).name
        call(None, "mote_recording_find_setting", whole, name, ctypes.byref(owner))
        table.struct = ctypes.cast(owner, ctypes.POINTER(type(table.struct))).contents
    apply(tables, settings)
    return whole
