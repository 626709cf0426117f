"""Elements whose text stays text, for a file to hold or a script to build."""

from collections.abc import Sequence
from typing import Any
from xml.etree.ElementTree import Element

from match_domain.scenes.inert import inert
from match_service.pages.text import isolate


def tag(name: str, *children: Element | str | None, **attributes: str) -> Element:
    """An element, with its text made inert. `name` may end in classes, as in "p.note". None is left out."""
    name, *classes = name.split(".")
    element = Element(name, attributes | ({"class": " ".join(classes)} if classes else {}))
    for child in children:
        if isinstance(child, Element):
            element.append(child)
        elif child and len(element):
            element[-1].tail = (element[-1].tail or "") + inert(child)
        elif child:
            element.text = (element.text or "") + inert(child)
    return element


def isolate_names(element: Element, names: Sequence[str]) -> Element:
    """Isolate the names in all the text of a finished element."""
    for part in element.iter():
        part.text = part.text and isolate(part.text, names)
        part.tail = part.tail and isolate(part.tail, names)
    return element


def as_json(element: Element) -> list[Any]:
    """Its tag, its attributes, and then its texts and children in order."""
    contents = [element.text, *(one for child in element for one in (as_json(child), child.tail))]
    return [element.tag, element.attrib, *filter(None, contents)]
