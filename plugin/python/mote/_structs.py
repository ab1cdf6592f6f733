"""The structs of core/include/mote that are read in place. A test holds them to the headers."""

from ctypes import (
    CFUNCTYPE,
    POINTER,
    Structure,
    c_bool,
    c_char_p,
    c_double,
    c_int,
    c_size_t,
    c_ssize_t,
    c_void_p,
)
from typing import Any

ALL: list[Any] = []


def struct(c_name: str, /, **fields: Any) -> Any:
    ALL.append(type(c_name, (Structure,), {"_fields_": list(fields.items())}))
    return ALL[-1]


Array = struct(
    "mote_array",
    name=c_char_p,
    unit=c_char_p,
    type=c_int,
    location=c_int,
    components=c_int,
    values=c_void_p,
)
Attribute = struct("mote_attribute", name=c_char_p, text=c_char_p)
Dataset = struct(
    "mote_dataset",
    name=c_char_p,
    kind=c_int,
    points=c_int * 3,
    origin=c_double * 3,
    spacing=c_double * 3,
    coordinates=c_void_p * 3,
    positions=c_void_p,
    length_unit=c_char_p,
    rows=c_size_t,
    array_count=c_int,
    arrays=POINTER(Array),
    attribute_count=c_int,
    attributes=POINTER(Attribute),
)
Snapshot = struct("mote_snapshot", count=c_int, datasets=POINTER(POINTER(Dataset)))

Image = struct(
    "mote_image", width=c_int, height=c_int, type=c_int, stride=c_ssize_t, pixels=c_void_p
)
Pair = struct("mote_pair", first=c_char_p, second=c_char_p, step=c_size_t, time=c_double)
RecordingSummary = struct(
    "mote_recording_summary",
    **dict.fromkeys(["pairs", "failed_pairs", "resumed_pairs"], c_size_t),
    **dict.fromkeys(["measured", "replaced", "masked"], c_size_t),
    mean_displacement=c_double,
    largest_displacement=c_double,
    device=c_char_p,
    velocity_unit=c_char_p,
    setup_seconds=c_double,
    compute_seconds=c_double,
    advice_count=c_int,
    advice=c_char_p * 8,
)
RecordingProgress = CFUNCTYPE(c_bool, c_void_p, c_char_p, c_size_t, c_size_t)
RecordingWarning = CFUNCTYPE(None, c_void_p, c_char_p)
RecordingObserver = struct(
    "mote_recording_observer", progress=RecordingProgress, warn=RecordingWarning, context=c_void_p
)

Setting = struct(
    "mote_setting",
    name=c_char_p,
    type=c_int,
    offset=c_size_t,
    minimum=c_double,
    maximum=c_double,
    choices=POINTER(c_char_p),
    unit=c_char_p,
    help=c_char_p,
)
SourceTable = struct(
    "mote_source_table",
    name=c_char_p,
    settings=CFUNCTYPE(c_void_p),
    size=c_size_t,
    set_defaults=CFUNCTYPE(None, c_void_p),
)
SourceKind = struct(
    "mote_source_kind",
    name=c_char_p,
    input_count=c_int,
    port_count=c_int,
    ports=POINTER(c_int),
    tables=POINTER(SourceTable),
    commands=POINTER(c_char_p),
    facts=POINTER(c_char_p),
)
SourceProgress = CFUNCTYPE(None, c_void_p, c_char_p, c_double)
SourceReport = CFUNCTYPE(None, c_void_p, c_bool, c_char_p)
SourceObserver = struct(
    "mote_source_observer", progress=SourceProgress, report=SourceReport, context=c_void_p
)
