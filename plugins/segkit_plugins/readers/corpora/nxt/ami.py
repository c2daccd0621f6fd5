"""The AMI Meeting Corpus (Carletta et al. 2005) in its NXT layout."""

import attrs

from segkit_plugins.readers.corpora.nxt.corpus import Files, NxtCorpus
from segkit_plugins.readers.corpora.nxt.links import POINTER, Links
from segkit_plugins.readers.xml import Element


@attrs.frozen
class Ami(NxtCorpus):
    """Reads AMI meetings, with the reference `top` where they have topic marks."""

    segments_suffix = ".segments.xml"
    acts_suffix = ".dialog-act.xml"
    time_attributes = ("transcriber_start", "transcriber_end")

    def act_label(self, act: Element, links: Links) -> str | None:
        kinds = (types.elements[first] for types, first, _ in links.follow(act, POINTER))
        return next((kind.get("name") for kind in kinds), None)

    def topic_files(self, files: Files) -> Files:
        references = {}
        for path, file in files.items():
            folder, *coder, name = path.split("/")
            if folder == "topics" and name.endswith(".topic.xml"):
                references["/".join(coder) or "top"] = file
        return references
