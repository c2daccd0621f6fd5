"""The AMI Meeting Corpus (Carletta et al. 2005) in its NXT layout."""

import attrs

from segkit_plugins.readers.corpora.nxt.corpus import Files, NxtCorpus


@attrs.frozen
class Ami(NxtCorpus):
    """Reads AMI meetings, with the reference `top` where they have topic marks."""

    segments_suffix = ".segments.xml"
    time_attributes = ("transcriber_start", "transcriber_end")

    def topic_files(self, files: Files) -> Files:
        references = {}
        for path, file in files.items():
            folder, *coder, name = path.split("/")
            if folder == "topics" and name.endswith(".topic.xml"):
                references["/".join(coder) or "top"] = file
        return references
