"""The transcript with the result's topic marks."""

import attrs

import segkit


@attrs.frozen
class JsonLines(segkit.Writer):
    """segkit JSON Lines, with `topic` and `subtopic` on the utterances that open them."""

    suffix = ".jsonl"

    def write(self, result: segkit.Result) -> str:
        return segkit.to_jsonl(result.transcript, result.segmentation)
