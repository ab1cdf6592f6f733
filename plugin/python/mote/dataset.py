"""A result as NumPy arrays, which are copies and so outlive whatever computed them."""

import ctypes
import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _structs
from ._library import call, decode

KINDS = ("regular", "rectilinear", "curved", "table")
LOCATIONS = ("points", "cells", "rows")
TYPES = (ctypes.c_uint8, ctypes.c_int32, ctypes.c_float, ctypes.c_double, ctypes.c_char_p)


def copy_values(address: int | None, c_type: Any, shape: tuple[int, ...]) -> NDArray[Any]:
    values = (c_type * math.prod(shape)).from_address(address or 0)
    if c_type is ctypes.c_char_p:
        return np.array([decode(text) for text in values], dtype=str).reshape(shape)
    return np.array(values if address else [], dtype=c_type).reshape(shape)


class Dataset(Mapping[str, NDArray[Any]]):
    """A grid or a table: its arrays by name.

    A grid's arrays are indexed [z, y, x], without z if it is flat, and then by component if there
    are several. `x`, `y` and `z` are the positions of its points: along each axis, or of every
    point for a curved grid. Arrays on cells lie between the points.
    """

    def __init__(self, source: Any) -> None:
        self.name = decode(source.name)
        self.kind = KINDS[source.kind]
        self.length_unit = decode(source.length_unit)
        self.points: tuple[int, ...] = tuple(source.points)
        self.origin: tuple[float, ...] = tuple(source.origin)
        self.spacing: tuple[float, ...] = tuple(source.spacing)
        self.x, self.y, self.z = self._positions(source)
        self.attributes = {
            decode(each.name): decode(each.text)
            for each in source.attributes[: source.attribute_count]
        }
        self.units: dict[str, str] = {}
        self.locations: dict[str, str] = {}
        self._arrays: dict[str, NDArray[Any]] = {}
        for array in source.arrays[: source.array_count]:
            name, location = decode(array.name), LOCATIONS[array.location]
            shape = (source.rows,) if location == "rows" else self._shape(location)
            shape += (array.components,) * (array.components > 1)
            self.units[name], self.locations[name] = decode(array.unit), location
            self._arrays[name] = copy_values(array.values, TYPES[array.type], shape)

    def _shape(self, location: str) -> tuple[int, ...]:
        counts = self.points if self.points[2] > 1 else self.points[:2]
        return tuple(max(count - (location == "cells"), 1) for count in reversed(counts))

    def _positions(self, source: Any) -> list[NDArray[Any]]:
        if self.kind == "curved":
            positions = copy_values(source.positions, ctypes.c_double, (*self._shape("points"), 3))
            return [positions[..., axis] for axis in range(3)]
        if self.kind == "rectilinear":
            return [
                copy_values(source.coordinates[axis], ctypes.c_double, (self.points[axis],))
                for axis in range(3)
            ]
        return [self.origin[i] + self.spacing[i] * np.arange(self.points[i]) for i in range(3)]

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self._arrays:
            raise KeyError(f"{self.name} has no {name}, but {', '.join(self)}")
        return self._arrays[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)

    def __repr__(self) -> str:
        return f"<{self.kind} Dataset {self.name!r}: {', '.join(self)}>"


def copy_dataset(pointer: ctypes.c_void_p) -> Dataset:
    return Dataset(ctypes.cast(pointer, ctypes.POINTER(_structs.Dataset)).contents)


def take_snapshot(pointer: ctypes.c_void_p) -> list[Dataset]:
    """Copies a snapshot's datasets, and releases it."""
    try:
        snapshot = ctypes.cast(pointer, ctypes.POINTER(_structs.Snapshot)).contents
        return [Dataset(each.contents) for each in snapshot.datasets[: snapshot.count]]
    finally:
        call(None, "mote_snapshot_release", pointer)
