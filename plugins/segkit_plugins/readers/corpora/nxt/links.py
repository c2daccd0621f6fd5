"""Follows NXT's links within one meeting, such as `Bed003.A.words.xml#id(first)..id(last)`."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

import segkit
from segkit_plugins.readers.xml import Element, parse_xml

NAMESPACE = "http://nite.sourceforge.net/"
CHILD, POINTER = (f"{{{NAMESPACE}}}{name}" for name in ("child", "pointer"))

_HREF = re.compile(r"([^#]*+)#id\(([^)]*+)\)(?:\.\.id\(([^)]*+)\))?+")


class Layer:
    """The elements of one file that have an id, in the order of the file."""

    def __init__(self, source: segkit.Source):
        self.source = source
        self.root = root = parse_xml(source)
        # Two passes in C take far less time than one in Python.
        self.elements: list[Element] = root.xpath(".//*[@n:id]", namespaces={"n": NAMESPACE})
        ids = root.xpath("descendant::*/@n:id", namespaces={"n": NAMESPACE}, smart_strings=False)
        self.positions = dict(zip(ids, range(len(ids)), strict=True))

    def time(self, element: Element, attribute: str) -> float | None:
        """The time in an attribute, in seconds, or None if it is absent or empty."""
        value = element.get(attribute)
        try:
            return float(value) if value else None
        except ValueError:
            raise self.source.error(f"{value!r} is not a time", element.sourceline) from None


class Links:
    """Follows links among the given files and no others, and counts those that lead nowhere."""

    def __init__(self, files: Mapping[str, segkit.Source]):
        self._files = files
        self._layers: dict[str, Layer] = {}
        self._missing: Counter[str] = Counter()
        self._dangling: Counter[str] = Counter()

    def quiet(self) -> "Links":
        """Links among the same parsed files, whose broken ones are not in these notes."""
        other = Links(self._files)
        other._layers = self._layers
        return other

    def layer(self, name: str) -> Layer | None:
        """The file with that name, or None if there is none. Each file is parsed only once."""
        if name not in self._layers and name in self._files:
            self._layers[name] = Layer(self._files[name])
        return self._layers.get(name)

    def follow(self, element: Element, tag: str = CHILD) -> Iterator[tuple[Layer, int, int]]:
        """Follow each link directly under `element`.

        Each gives a file, the position of its first element there, and the one after its last.
        """
        for link in element[:]:  # A slice is made faster than lxml's iterator.
            if link.tag != tag:
                continue
            href = link.get("href", "")
            match = _HREF.fullmatch(href)
            name, first, last = match.groups() if match else (href.partition("#")[0], "", "")
            layer = self._layers.get(name) or self.layer(name)
            if layer is None:
                self._missing[name] += 1
                continue
            start, end = layer.positions.get(first), layer.positions.get(last or first)
            if start is None or end is None or end < start:
                self._dangling[name] += 1
                # If only one end of the range exists, that element is still used.
                start = end = end if start is None else start
            if start is not None and end is not None:
                yield layer, start, end + 1

    @property
    def notes(self) -> list[str]:
        """The notes that tell the user which links led nowhere."""
        return [
            f"skipped {counts.total()} link(s) to {what} {min(counts)}"
            + (f" and {len(counts) - 1} more file(s)" if len(counts) > 1 else "")
            for counts, what in ((self._missing, "the missing"), (self._dangling, "unknown ids in"))
            if counts
        ]
