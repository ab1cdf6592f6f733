"""Mote's plugin for any ParaView that has Python. Load this file in Tools > Manage Plugins."""

import importlib
import importlib.util
import sys
from pathlib import Path

# The package is loaded by its path. Its site-packages must stay off ParaView's search path,
# because the NumPy there may be built for another Python.
if "mote" not in sys.modules:
    _start = Path(__file__).absolute().parents[1] / "__init__.py"
    _spec = importlib.util.spec_from_file_location("mote", _start)
    assert _spec and _spec.loader
    sys.modules["mote"] = importlib.util.module_from_spec(_spec)
    try:
        _spec.loader.exec_module(sys.modules["mote"])
    except BaseException:
        del sys.modules["mote"]
        raise

paraview_plugin_name = "MotePython"
paraview_plugin_version = sys.modules["mote"].__version__

# ParaView looks for the classes among this module's names.
globals().update(importlib.import_module("mote._paraview.interface").CLASSES)
importlib.import_module("mote._paraview.client").start()
