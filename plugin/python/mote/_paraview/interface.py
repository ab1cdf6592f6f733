"""Makes a class for each source in the compiled plugin's XML, under the same names, so that
scripts and state files serve both plugins."""

from collections.abc import Callable, Iterator
from functools import partialmethod
from typing import Any
from xml.etree import ElementTree

from .._library import FOLDER
from .algorithm import Algorithm


def _make_class(group: ElementTree.Element, proxy: ElementTree.Element) -> type:
    name = "Mote_" + proxy.attrib["kind"].replace("-", "_")
    members: dict[str, Any] = {"kind": proxy.attrib["kind"]}
    methods: dict[str, Callable[..., Any]] = {"action": Algorithm.obey, "fact": Algorithm.tell}
    for each in proxy:
        for role, method in methods.items():
            if role in each.attrib:
                members[each.attrib["command"]] = partialmethod(method, each.attrib[role])

    proxy.tag = "SourceProxy"
    del proxy.attrib["post_creation"]
    proxy.set("class", f"{__name__}.{name}")
    proxy.set("si_class", "vtkSIPythonSourceProxy")
    if proxy.find("Property[@name='Watch']") is None:
        hidden = {"panel_visibility": "never", "is_internal": "1"}
        ElementTree.SubElement(proxy, "Property", hidden, name="Watch", command="Watch")
    whole = ElementTree.Element("ServerManagerConfiguration")
    ElementTree.SubElement(whole, "ProxyGroup", group.attrib).append(proxy)
    members["_pvsm_proxy_xml"] = ElementTree.tostring(whole, encoding="unicode")
    return type(name, (Algorithm,), members)


def _make_classes() -> Iterator[type]:
    for file in sorted((FOLDER / "xml").glob("*.xml")):
        for group in ElementTree.parse(file).getroot():
            for proxy in group.findall("MoteSourceProxy"):
                yield _make_class(group, proxy)


CLASSES = {each.__name__: each for each in _make_classes()}
globals().update(CLASSES)
