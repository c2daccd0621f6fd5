"""The ICSI Meeting Corpus (Janin et al. 2003) in its NXT layout."""

from typing import Literal

import attrs

import segkit
from segkit_plugins.readers.corpora.nxt.corpus import Files, NxtCorpus


@attrs.frozen
class Icsi(NxtCorpus):
    """Reads ICSI meetings, with the references `top`, `galley` and one for each other annotator."""

    segments_suffix = ".segs.xml"
    acts_suffix = ".dialogue-acts.xml"
    time_attributes = ("starttime", "endtime")

    units: Literal["segments", "dialogue-acts"] = segkit.parameter(
        "segments", "What becomes an utterance."
    )

    @property
    def unit_files(self) -> tuple[str, str]:
        if self.units == "dialogue-acts":
            return "dialogueacts", self.acts_suffix
        return super().unit_files

    def link_targets(self, files: Files) -> dict[str, segkit.Source]:
        targets = super().link_targets(files)
        # Links call Buw001's nameless channel `-param`, but its file is `Buw001..words.xml`.
        return {name.replace("..", ".-param."): file for name, file in targets.items()} | targets

    def topic_files(self, files: Files) -> Files:
        coders, originals = {}, {}
        for path, file in files.items():
            match path.split("/"):
                case ["contributions", "topicsegmentation", name] if name.endswith(".topic.xml"):
                    originals["top"] = file
                case ["contributions", "galleytopics", name] if name.endswith(".tops.xml"):
                    originals["galley"] = file
                case ["contributions", "topicsegmentation", coder, name] if name.endswith(
                    ".topic.xml"
                ):
                    coders[coder] = file
        # The annotator `galley` is a copy of Galley's marks, so the original file is preferred.
        return originals | {name: file for name, file in coders.items() if name not in originals}
