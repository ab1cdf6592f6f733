"""The client's side. A Python plugin cannot have a proxy class of its own, so this listens to the
proxy manager, and to each of Mote's sources."""

import ctypes
import functools
import weakref
from typing import Any

from paraview.modules.vtkRemotingCore import vtkProcessModule
from paraview.modules.vtkRemotingServerManager import vtkSMProxyManager
from vtkmodules.vtkCommonCore import vtkWeakReference

from .look import Look, registered, set_values, value_of

_GROUPS = ("sources", "views", "lookup_tables", "representations", "scalar_bars")


def _is_in_gui() -> bool:
    """Asks for QCoreApplication::self, as ParaView's Python has no bindings to Qt."""
    try:
        return bool(ctypes.c_void_p.in_dll(ctypes.CDLL(None), "_ZN16QCoreApplication4selfE"))
    except ValueError:
        return False


def _cover_view(source: Any, size_property: str, view: Any) -> None:
    """For a source with the hint FillsView, whose picture is shown as a logo."""
    logo = view.FindRepresentation(source, 0)
    if not (logo and logo.GetProperty("Position2") and value_of(logo, "Visibility").GetAsInt()):
        return
    # A screenshot that is larger than the view is drawn in tiles.
    tiles = view.GetRenderWindow().GetTileScale()
    size = [max(1, value_of(view, "ViewSize").GetAsInt(axis) * tiles[axis]) for axis in range(2)]
    for axis in range(2):
        value_of(source, size_property).Set(axis, float(size[axis]))
    source.UpdateProperty(size_property)
    # Without ImageScale, ParaView takes the image's aspect for that of the logo's frame.
    aspect = 1 if logo.GetProperty("ImageScale") else size[0] / size[1]
    frame = [max(1.0, aspect), max(1.0, 1 / aspect)]
    corner = [(1 - side) / 2 for side in frame]
    set_values(logo, Interactivity=[0], ImageScale=[1.0], Position=corner, Position2=frame)


def _before_render(view: Any, _event: str) -> None:
    for source in registered(view.GetSessionProxyManager(), "sources"):
        if hint := source.GetHints() and source.GetHints().FindNestedElementByName("FillsView"):
            _cover_view(source, hint.GetAttribute("property"), view)


class Follower:
    """Lives as long as its source, whose observers hold it."""

    def __init__(self, source: Any) -> None:
        self.look = Look()
        self._is_busy = False
        self._source = vtkWeakReference()
        self._source.Set(source)
        source.AddObserver("UpdateDataEvent", self._after_update)
        if _is_in_gui():
            source.InvokeCommand("Watch")
            source.AddObserver("ModifiedEvent", self._on_news)

    def stop(self) -> None:
        """A Python variable or a trace may keep a deleted source alive. It must not run on."""
        source = self._source.Get()
        if source and source.GetProperty("Pause"):
            self._is_busy = True
            source.InvokeCommand("Pause")
            self._is_busy = False

    def _after_update(self, source: Any, _event: str) -> None:
        self.look.read(source)
        if _is_in_gui():
            self.look.fill_tables(source)

    def _on_news(self, source: Any, _event: str) -> None:
        """The GUI marks a source that has news before it renders: views can still be changed."""
        is_loading = source.GetSessionProxyManager().GetInLoadXMLState()
        if self._is_busy or is_loading or source.GetNumberOfConsumers() == 0:
            return
        self._is_busy = True
        try:
            self.look.read(source)
            self.look.arrange_views(source)
        finally:
            self._is_busy = False


class Listener:
    """Python is not told which proxy has been registered, so this looks for what is new."""

    def __init__(self) -> None:
        self._seen: set[tuple[str, int]] = set()
        self._followers = weakref.WeakValueDictionary[tuple[str, int], Follower]()

    def __call__(self, root: Any, _event: str) -> None:
        manager = root.GetActiveSessionProxyManager()
        present = {
            (proxy.__this__, proxy.GetGlobalID()): (group, proxy)
            for group in (_GROUPS if manager else ())
            for proxy in registered(manager, group)
        }
        earlier, self._seen = self._seen, set(present)
        for key in earlier - self._seen:
            if gone := self._followers.get(key):
                gone.stop()
        for key, (group, proxy) in present.items():
            if key in earlier:
                continue
            if group == "sources":
                is_ours = (proxy.GetVTKClassName() or "").startswith(f"{__package__}.")
                if is_ours and key not in self._followers:
                    self._followers[key] = Follower(proxy)
            elif group == "views":
                if proxy.IsA("vtkSMRenderViewProxy"):
                    proxy.AddObserver("StartEvent", _before_render)
            elif not manager.GetInLoadXMLState():
                for source, follower in list(self._followers.items()):
                    if source in present:
                        follower.look.dress(present[source][1], group, proxy)


@functools.cache
def start() -> None:
    clients = vtkProcessModule.PROCESS_CLIENT, vtkProcessModule.PROCESS_BATCH
    if vtkProcessModule.GetProcessType() in clients:
        root, listener = vtkSMProxyManager.GetProxyManager(), Listener()
        listener(root, "")
        root.AddObserver("RegisterEvent", listener)
        root.AddObserver("UnRegisterEvent", listener)
