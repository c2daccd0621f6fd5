"""Reads a corpus in which each meeting has files for each channel that link to one another."""

import re
from abc import abstractmethod
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple

import segkit
from segkit_plugins.readers import precedence
from segkit_plugins.readers.corpora.nxt.annotations import Annotations
from segkit_plugins.readers.corpora.nxt.links import Layer, Links
from segkit_plugins.readers.corpora.nxt.text import running_text
from segkit_plugins.readers.corpora.nxt.topics import read_topics
from segkit_plugins.readers.xml import Element, parse_xml

Files = Mapping[str, segkit.Source]
"""Files by their path from the root of the corpus, with the names of folders in lower case."""

# These files belong to the corpus. Any other file in its folder is the user's own transcript.
_RELEASED = re.compile(
    r"(?i)\.(?:xml|xsd|xsl|dtd|html?|pdf)$|(?:readme|licen[cs]e|manifest|ccby)[^/]*$"
    r"|(?:^|/)(?:contributions|corpusdoc|corpusresources)/"
)


class _Unit(NamedTuple):
    """A segment or a dialogue act, which holds words or only laughter."""

    text: str
    start: float
    end: float | None
    speaker: str
    start_estimated: bool
    laughs: int
    act: str | None
    source: segkit.Source
    line: int


class NxtCorpus(segkit.CorpusReader):
    """Reads one meeting at a time. A subclass says where its corpus keeps things.

    Attributes:
        segments_suffix: The ending of the files in `segments/`, which differs between corpora.
        acts_suffix: The ending of the files in `dialogueacts/`.
        time_attributes: The attributes that hold an utterance's start and end.
    """

    segments_suffix: ClassVar[str]
    acts_suffix: ClassVar[str]
    time_attributes: ClassVar[tuple[str, str]]

    @property
    def unit_files(self) -> tuple[str, str]:
        """The folder and suffix of the files whose elements become utterances."""
        return "segments", self.segments_suffix

    @abstractmethod
    def topic_files(self, files: Files) -> Files:
        """Find one meeting's topic files, and give each under the name of its reference."""

    def act_label(self, act: Element, links: Links) -> str | None:
        """The label of a dialogue act."""
        return act.get("type") or None

    def link_targets(self, files: Files) -> dict[str, segkit.Source]:
        """The files to which a meeting's links may lead."""
        folders = ("words/", "segments/", "ontologies/")
        return {p.partition("/")[2]: file for p, file in files.items() if p.startswith(folders)}

    def recognises(self, source: segkit.Source) -> float:
        try:
            return precedence.SIGNATURE * bool(self._roots(source))
        except segkit.InputError:
            return False

    def read(self, source: segkit.Source) -> Iterator[segkit.Transcript]:
        return self.read_named(source, lambda _: True)

    def read_named(
        self, source: segkit.Source, wanted: Callable[[str], bool]
    ) -> Iterator[segkit.Transcript]:
        files = self._files(source)
        ontologies = {path: file for path, file in files.items() if path.startswith("ontologies/")}
        meetings: defaultdict[str, dict[str, segkit.Source]] = defaultdict(dict)
        for path, file in files.items():
            meetings[path.rpartition("/")[2].partition(".")[0]][path] = file
        folder, suffix = self.unit_files
        if not any(self._holds_units(path) for path in files):
            raise source.error(f"has no {folder}/*{suffix} files")
        for name, own in sorted(meetings.items()):
            if any(map(self._holds_units, own)) and wanted(name):
                yield self._meeting(name, f"{source.name.rstrip('/')}/{name}", own | ontologies)

    def own_files(self, source: segkit.Source) -> list[str]:
        roots = tuple(self._roots(source))
        return [
            path for path in source.members if path.startswith(roots) and _RELEASED.search(path)
        ]

    def _holds_units(self, path: str) -> bool:
        folder, suffix = self.unit_files
        return path.rpartition("/")[0] == folder and path.endswith(suffix)

    def _roots(self, source: segkit.Source) -> set[str]:
        folders = (p.rpartition("/")[0] for p in source.members if p.endswith(self.segments_suffix))
        return {
            folder[: -len("segments")]
            for folder in folders
            if folder.rpartition("/")[2].lower() == "segments"
        }

    def _files(self, source: segkit.Source) -> Files:
        roots = sorted(self._roots(source))
        if not roots:
            raise source.error(f"is not a folder or zip with segments/*{self.segments_suffix}")
        # The corpus's own folders can hold further annotations with the same layout.
        root = min(roots, key=len)
        if not all(other.startswith(root) for other in roots):
            raise source.error(f"holds several copies of the corpus ({', '.join(roots)}); give one")
        files = {}
        for path, file in source.members.items():
            if path.startswith(root) and path.endswith(".xml"):
                folder, _, name = path.removeprefix(root).rpartition("/")
                files[f"{folder.lower()}/{name}"] = file
        return files

    def _meeting(self, name: str, origin: str, files: Files) -> segkit.Transcript:
        links = Links(self.link_targets(files))
        acts = (
            act
            for path, file in files.items()
            if path.rpartition("/")[0] == "dialogueacts" and path.endswith(self.acts_suffix)
            for act in parse_xml(file)
        )
        annotations = Annotations(acts, links.quiet(), self.act_label)
        units: list[_Unit] = []
        for path in filter(self._holds_units, files):
            file_name = path.partition("/")[2]
            layer = links.layer(file_name) or Layer(files[path])
            units += self._units(layer, links, annotations, channel=file_name.split(".")[1])
        spoken = list(_utterances(units))
        if not spoken:
            raise segkit.InputError("; ".join([f"{origin}: holds no speech", *links.notes]))
        starts = [utterance.start or 0.0 for utterance in spoken]
        notes: list[str] = []
        references = {
            reference: marks
            for reference, file in self.topic_files(files).items()
            if (marks := read_topics(reference, file, links, starts, notes))
        }
        return segkit.Transcript(spoken, name, origin, references, (*links.notes, *notes))

    def _units(
        self, layer: Layer, links: Links, annotations: Annotations, channel: str
    ) -> Iterator[_Unit]:
        start_key, end_key = self.time_attributes
        previous = 0.0
        for unit in layer.elements:
            words: list[Element] = []
            spans = list(links.follow(unit))
            for target, first, last in spans:
                words += target.elements[first:last]
            start, end = layer.time(unit, start_key), layer.time(unit, end_key)
            estimated = start is None
            if start is None:
                # Every utterance needs a start, to take its place among the other channels.
                times = (layer.time(word, "starttime") for word in words)
                start = next((time for time in times if time is not None), previous)
            previous = start
            text, laughs = running_text(words), annotations.laughs(spans)
            if text or laughs:
                end = None if end is None or end < start else end
                said = text, start, end, unit.get("participant") or channel, estimated
                yield _Unit(
                    *said, laughs, annotations.first_act(spans), layer.source, unit.sourceline
                )


def _utterances(units: list[_Unit]) -> Iterator[segkit.Utterance]:
    """The speech in order. A laugh without words counts for the last utterance to have begun."""
    spoken = sorted((unit for unit in units if unit.text), key=lambda unit: unit.start)
    starts, laughs = [unit.start for unit in spoken], [unit.laughs for unit in spoken]
    for unit in units if spoken else ():
        if not unit.text:
            laughs[max(0, bisect_right(starts, unit.start) - 1)] += unit.laughs
    for unit, count in zip(spoken, laughs, strict=True):
        try:
            yield segkit.Utterance(*unit[:5], False, _data(count, unit.act))
        except segkit.InputError as error:
            raise unit.source.error(str(error), unit.line) from None


@lru_cache(maxsize=4096)
def _data(laughs: int, act: str | None) -> Mapping[str, Any]:
    """Utterances with equal data share it, which saves time and memory."""
    return segkit.Utterance("", data={"laughter": laughs, "act": act}).data
