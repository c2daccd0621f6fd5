"""The reader of TTML captions, also called DFXP.

pysubs2 is of no use here: it drops speakers and nested divisions, and rejects `dur` and frames.
"""

import re
from collections.abc import Iterable, Iterator

import attrs

import segkit
from segkit_plugins.readers import precedence
from segkit_plugins.readers.clock import parse_time
from segkit_plugins.readers.subtitles.cues import Cue
from segkit_plugins.readers.subtitles.reader import transcript_of, voiced
from segkit_plugins.readers.xml import Element, parse_xml, root_name


@attrs.frozen
class Ttml(segkit.CorpusReader):
    """Reads TTML captions. A paragraph's `ttm:agent` is the speaker."""

    def recognises(self, source: segkit.Source) -> float:
        return precedence.SIGNATURE * (root_name(source) == "tt")

    def read(self, source: segkit.Source) -> Iterable[segkit.Transcript]:
        root = parse_xml(source, decoded=True)
        agents = {_get(a, "id"): a.findtext("{*}name") for a in root.iter("{*}agent")}
        cues, start = [], 0.0
        for paragraph in root.iter("{*}p"):
            line, chain = paragraph.sourceline or 0, [paragraph, *paragraph.iterancestors()]
            try:
                begin, end, length = (_seconds(paragraph, k, root) for k in ("begin", "end", "dur"))
                offset = sum(_seconds(outer, "begin", root) or 0 for outer in chain[1:])
                # Apple's times count from the beginning, though the standard adds the division's.
                is_apple = _get(root, "timing") and (begin or 0) >= offset
                if begin is None:
                    inner = (_seconds(span, "begin", root) for span in paragraph.iter("{*}span"))
                    begin = next((time for time in inner if time is not None), None)
            except (ValueError, ZeroDivisionError) as error:
                raise source.error(str(error), line) from None
            offset = 0 if is_apple else offset
            start = max(start, offset) if begin is None else offset + begin
            end = start + (length or 0) if end is None else offset + end
            agent = next(filter(None, (_get(element, "agent") for element in chain)), "")
            text = "".join(_texts(paragraph))
            text = voiced(agents.get(agent) or agent, text) if agent else text
            cues.append(Cue(line, "", round(start, 3), round(end, 3), text.split("\n")))
        return [transcript_of(source, cues, [])]


def _get(element: Element, name: str) -> str | None:
    """An attribute in any namespace, since each version of the format has its own."""
    return next((v for k, v in element.items() if k.rpartition("}")[2] == name), None)


def _texts(element: Element) -> Iterator[str]:
    yield (element.text or "").replace("\n", " ")
    for child in element:
        name = str(child.tag).rpartition("}")[2]
        if name != "metadata":
            # Apple Podcasts writes a span for each word, with no space between them.
            yield "\n" if name == "br" else " " * (_get(child, "unit") is not None)
            yield from _texts(child)
        yield (child.tail or "").replace("\n", " ")


def _seconds(element: Element, key: str, root: Element) -> float | None:
    if (written := element.get(key)) is None:
        return None
    frames = float(_get(root, "frameRate") or 30)
    if match := re.fullmatch(r"(\d{1,18}(?:\.\d+)?)([hmft])", written):
        ticks = float(_get(root, "tickRate") or 1)
        return float(match[1]) / {"h": 1 / 3600, "m": 1 / 60, "f": frames, "t": ticks}[match[2]]
    time = parse_time(written)
    return time.amount + (time.frames or 0) / frames
