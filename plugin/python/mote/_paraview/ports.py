"""What a source's ports hold, as VTK objects. Their arrays are copies."""

import ctypes
from typing import Any

import numpy as np
from vtkmodules import vtkCommonCore as core
from vtkmodules import vtkCommonDataModel as model
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline

from .. import _structs
from .._library import Handle, call, decode
from ..dataset import KINDS, LOCATIONS, TYPES, copy_values

# Each is in the order of the library's enum.
PORT_CLASSES = ("vtkDataSet", "vtkTable", "vtkMultiBlockDataSet", "vtkPolyData")
CLASSES = (model.vtkImageData, model.vtkRectilinearGrid, model.vtkStructuredGrid, model.vtkTable)
ARRAYS = (core.vtkUnsignedCharArray, core.vtkIntArray, core.vtkFloatArray, core.vtkDoubleArray)
ASSOCIATIONS = (model.vtkDataObject.POINT, model.vtkDataObject.CELL, model.vtkDataObject.ROW)


def _texts(name: bytes, texts: Any, components: int = 1) -> Any:
    made = core.vtkStringArray()
    made.SetName(decode(name))
    made.SetNumberOfComponents(components)
    for text in texts:
        made.InsertNextValue(str(text))
    return made


def _array(array: Any, tuples: int) -> Any:
    if TYPES[array.type] is ctypes.c_char_p:
        texts = copy_values(array.values, ctypes.c_char_p, (tuples * array.components,))
        return _texts(array.name, texts, array.components)
    made = ARRAYS[array.type]()
    made.SetName(decode(array.name))
    made.SetNumberOfComponents(array.components)
    made.SetNumberOfTuples(tuples)
    if tuples:
        values = vtk_to_numpy(made)
        ctypes.memmove(values.ctypes.data, array.values, values.nbytes)
    if array.unit:
        made.GetInformation().Set(core.vtkDataArray.UNITS_LABEL(), decode(array.unit))
    return made


def _lengths(address: int, components: int, tuples: int) -> Any:
    double = TYPES.index(ctypes.c_double)
    return _array(_structs.Array(b"position", b"", double, 0, components, address), tuples)


def _count(dataset: Any, location: int) -> int:
    return call(ctypes.c_size_t, "mote_dataset_count", ctypes.byref(dataset), location)


def _extent(grid: Any) -> list[int]:
    return [end for count in grid.points for end in (0, count - 1)]


def _set_geometry(made: Any, grid: Any) -> None:
    made.SetExtent(_extent(grid))
    if KINDS[grid.kind] == "regular":
        made.SetOrigin(*grid.origin)
        made.SetSpacing(*grid.spacing)
    elif KINDS[grid.kind] == "rectilinear":
        for axis, address, count in zip("XYZ", grid.coordinates, grid.points, strict=True):
            getattr(made, f"Set{axis}Coordinates")(_lengths(address, 1, count))
    else:
        points = core.vtkPoints()
        points.SetData(_lengths(grid.positions, 3, _count(grid, LOCATIONS.index("points"))))
        made.SetPoints(points)


def _add_arrays(arrays: Any, dataset: Any, place: str, first: int = 0) -> None:
    location = LOCATIONS.index(place)
    for array in dataset.arrays[first : dataset.array_count]:
        if array.location == location:
            arrays.AddArray(_array(array, _count(dataset, location)))
    for components, activate in ((1, arrays.SetActiveScalars), (3, arrays.SetActiveVectors)):
        arguments = ctypes.byref(dataset), location, components
        if shown := call(ctypes.POINTER(_structs.Array), "mote_dataset_shown", *arguments):
            activate(decode(shown.contents.name))


def _add_facts(made: Any, dataset: Any) -> None:
    facts = [(each.name, each.text) for each in dataset.attributes[: dataset.attribute_count]]
    for name, text in [(b"length_unit", dataset.length_unit), *facts]:
        if text:
            made.GetFieldData().AddArray(_texts(name, [decode(text)]))


def _convert(dataset: Any) -> Any:
    made = CLASSES[dataset.kind]()
    is_table = KINDS[dataset.kind] == "table"
    if not is_table:
        _set_geometry(made, dataset)
    for place in ["rows"] if is_table else ["points", "cells"]:
        _add_arrays(made.GetAttributes(ASSOCIATIONS[LOCATIONS.index(place)]), dataset, place)
    for array in [] if is_table else dataset.arrays[: dataset.array_count]:
        if LOCATIONS[array.location] == "rows":
            made.GetFieldData().AddArray(_array(array, dataset.rows))
    _add_facts(made, dataset)
    return made


def _convert_shapes(table: Any) -> Any:
    made, points, cells = model.vtkPolyData(), core.vtkPoints(), model.vtkCellArray()
    corners = table.arrays[0].components // 3
    positions = _array(table.arrays[0], table.rows)
    positions.SetNumberOfComponents(3)
    points.SetData(positions)
    made.SetPoints(points)
    cells.SetData(corners, numpy_to_vtk(np.arange(table.rows * corners), True, core.VTK_ID_TYPE))
    (made.SetVerts, made.SetLines, made.SetPolys)[min(corners, 3) - 1](cells)
    _add_arrays(made.GetCellData(), table, "rows", first=1)
    _add_facts(made, table)
    return made


class Port:
    def __init__(self, source: ctypes.c_void_p, index: int, port_type: int) -> None:
        self.class_name = PORT_CLASSES[port_type]
        self._source, self._index = source, index
        self._object: Any = None
        self._datasets: list[Any] = []
        # While a snapshot is held, no other can take its address.
        self._snapshot: Handle | None = None

    def _convert(self) -> Any:
        if self.class_name == "vtkMultiBlockDataSet":
            blocks = model.vtkMultiBlockDataSet()
            for index, dataset in enumerate(self._datasets):
                blocks.SetBlock(index, _convert(dataset))
                blocks.GetMetaData(index).Set(blocks.NAME(), decode(dataset.name))
            return blocks
        if not self._datasets:
            return getattr(model, self.class_name.replace("vtkDataSet", "vtkImageData"))()
        convert = _convert_shapes if self.class_name == "vtkPolyData" else _convert
        return convert(self._datasets[0])

    def object(self) -> Any:
        address = call(ctypes.c_void_p, "mote_source_output", self._source, self._index)
        latest = Handle(ctypes.c_void_p(address), "mote_snapshot_release")
        if self._snapshot is None or self._snapshot._pointer.value != address:
            snapshot = _structs.Snapshot.from_address(address) if address else _structs.Snapshot()
            self._datasets = [each.contents for each in snapshot.datasets[: snapshot.count]]
            self._snapshot, self._object = latest, self._convert()
        return self._object

    def describe(self, output: Any) -> None:
        if self.class_name != "vtkDataSet":
            output.Remove(Pipeline.WHOLE_EXTENT())
            return
        grid = self.object()
        output.Set(Pipeline.WHOLE_EXTENT(), grid.GetExtent(), 6)
        if self._datasets and grid.IsA("vtkImageData"):
            output.Set(grid.ORIGIN(), grid.GetOrigin(), 3)
            output.Set(grid.SPACING(), grid.GetSpacing(), 3)
