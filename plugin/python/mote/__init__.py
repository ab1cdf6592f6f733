"""Monte Carlo neutron transport and PIV, with results as NumPy arrays. See docs/python.md."""

from ._library import FOLDER, MoteError, MoteWarning, text_of
from .dataset import Dataset
from .model import Cell, Estimate, Instance, Material, Mesh, RunSize, Source, Surface
from .piv import PIV, measure, read_image
from .recording import Recording
from .settings import Setting, describe_settings
from .transport import Transport

__version__ = text_of("mote_version")

#: The file to load in ParaView's Tools > Manage Plugins.
PARAVIEW_PLUGIN = FOLDER / "plugin" / "MotePython.py"

__all__ = [
    "PARAVIEW_PLUGIN",
    "PIV",
    "Cell",
    "Dataset",
    "Estimate",
    "Instance",
    "Material",
    "Mesh",
    "MoteError",
    "MoteWarning",
    "Recording",
    "RunSize",
    "Setting",
    "Source",
    "Surface",
    "Transport",
    "describe_settings",
    "measure",
    "read_image",
]
