"""What a transport run says of its model and its progress. Lengths are in cm, energies in eV and
temperatures in K; core/include/mote/edit.h and transport.h describe each field."""

from ctypes import c_char_p, c_double, c_int, c_int64
from dataclasses import dataclass
from typing import Annotated, Literal

from ._records import mirrors

Count = Annotated[int, c_int64]
Vector = Annotated[tuple[float, float, float], c_double * 3]


@mirrors("mote_model_counts")
@dataclass(frozen=True)
class Counts:
    materials: int
    cells: int
    surfaces: int
    sources: int
    meshes: int
    is_continuous: bool
    is_eigenvalue: bool


@mirrors("mote_material")
@dataclass(frozen=True)
class Material:
    id: int
    name: str
    density: float
    temperature: float
    density_unit: str


@mirrors("mote_cell")
@dataclass(frozen=True)
class Cell:
    id: int
    name: str
    universe: int
    instances: int
    is_filled: bool
    is_by_instance: bool


@mirrors("mote_instance")
@dataclass(frozen=True)
class Instance:
    material: int
    density: float
    temperature: float


@mirrors("mote_surface")
@dataclass(frozen=True)
class Surface:
    id: int
    name: str
    type: str
    boundary: str
    coefficient_count: int
    coefficients: Annotated[tuple[float, ...], c_double * 10]


@mirrors("mote_neutron_source")
@dataclass(frozen=True)
class Source:
    strength: float
    space: Literal["other", "box"]
    lower: Vector
    upper: Vector
    angle: Literal["other", "isotropic", "beam"]
    direction: Vector
    spectrum: Literal["other", "line", "watt", "maxwell"]
    energy: Annotated[tuple[float, float], c_double * 2]


@mirrors("mote_mesh")
@dataclass(frozen=True)
class Mesh:
    id: int
    name: str
    type: str
    dimensions: int
    size: Annotated[tuple[int, int, int], c_int * 3]
    lower: Vector
    upper: Vector


@mirrors("mote_run_size")
@dataclass(frozen=True)
class RunSize:
    particles: Count
    batches: Count
    inactive: Count
    seed: Count


@mirrors("mote_estimate")
@dataclass(frozen=True)
class Estimate:
    mean: float
    std_dev: float


@mirrors("mote_transport_progress")
@dataclass(frozen=True)
class Progress:
    is_finished: bool
    batches_done: int
    inactive: int
    batches: int
    resumed_batches: int
    generates_windows: bool
    trials_left: int
    fraction: float


@mirrors("mote_transport_summary")
@dataclass(frozen=True)
class Summary:
    is_eigenvalue: bool
    k: Estimate
    leakage: Estimate
    particles: Count
    histories: Count
    active_histories: Count
    lost_particles: Count
    device: str
    tracking: str
    setup_seconds: float
    inactive_seconds: float
    active_seconds: float
    warning_count: int
    warnings: Annotated[tuple[str, ...], c_char_p * 8]
