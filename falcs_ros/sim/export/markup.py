"""XML from nested calls. ElementTree escapes every value."""

from xml.etree.ElementTree import Element, indent, tostring

from falcs_ros.sim.export.layout import numbers

Value = str | float | tuple[float, ...]


def _text(value: Value) -> str:
    if isinstance(value, str):
        return value
    return numbers(*value) if isinstance(value, tuple) else numbers(value)


def tag(kind: str, /, *children: Element, **attributes: Value) -> Element:
    element = Element(kind, {name: _text(value) for name, value in attributes.items()})
    element.extend(children)
    return element


def fields(**values: Value) -> list[Element]:
    """An element for each value."""
    elements = [Element(name) for name in values]
    for element, value in zip(elements, values.values(), strict=True):
        element.text = _text(value)
    return elements


def document(root: Element) -> str:
    indent(root)
    # A building has thousands of walls, so each gets one line.
    for shape in (*root.iter("collision"), *root.iter("visual")):
        tail = shape.tail
        for element in shape.iter():
            element.text, element.tail = (element.text or "").strip(), None
        shape.tail = tail
    return f'<?xml version="1.0"?>\n{tostring(root, encoding="unicode")}\n'
