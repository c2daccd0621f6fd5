"""Chapter files for players and editors."""

import html
import json
import re
from collections.abc import Iterator, Sequence

import attrs

import segkit
from segkit_plugins.writers.outline import counted, one_line, title_of

# No recording lasts a year, so a later start time must be a Unix timestamp.
_YEAR_SECONDS = 365 * 24 * 3600
_YOUTUBE_LEAST_CHAPTERS = 3
_YOUTUBE_LEAST_SECONDS = 10
_YOUTUBE_MOST_BYTES = 5000


@attrs.frozen
class Chapter:
    """A title on one line, with times in whole milliseconds: `0 <= start < end`."""

    start: int
    end: int
    title: str


@attrs.frozen
class ChapterWriter(segkit.Writer):
    """A format that needs times, and holds one flat list of chapters."""

    subtopics: bool = segkit.parameter(
        True, "Whether a topic that has sub-topics is replaced by them."
    )

    def chapters(self, result: segkit.Result, *, from_zero: bool) -> list[Chapter]:
        """The chapters, each of which ends where the next begins.

        Topics that start at the same time are merged into one chapter.
        """
        if "times" not in result.document.provides:
            raise segkit.OptionError(
                f"{result.transcript.name}: has no times, which the format "
                f"{segkit.name_of(self)!r} needs; try --format markdown, html, csv or json"
            )
        edges = result.document.positions("seconds")
        origin = edges[0] if edges[0] > _YEAR_SECONDS else 0

        def milliseconds(index: int) -> int:
            return max(0, round(float(edges[index] - origin) * 1000))

        titles: dict[int, list[str]] = {}
        for index, title in self._titled(result.segments, "", ""):
            titles.setdefault(milliseconds(index), []).append(title)
        starts = list(titles)
        ends = [*starts[1:], max(milliseconds(-1), starts[-1] + 1)]
        if from_zero:
            starts[0] = 0
        return list(map(Chapter, starts, ends, map(" / ".join, titles.values())))

    def _titled(
        self, topics: Sequence[segkit.Topic], prefix: str, parent: str
    ) -> Iterator[tuple[int, str]]:
        for place, topic in enumerate(topics, 1):
            number = f"{prefix}{place}"
            own = title_of(number, topic)
            title = f"{parent}: {own}" if parent not in ("", own) else own
            if self.subtopics and len(topic.subsegments) > 1:
                yield from self._titled(topic.subsegments, f"{number}.", one_line(topic.title))
            else:
                yield topic.start_index, title


@attrs.frozen
class YouTube(ChapterWriter):
    """Chapters for a YouTube description. It reports an error if YouTube would ignore them."""

    suffix = ".youtube.txt"
    fewest_topics = _YOUTUBE_LEAST_CHAPTERS
    shortest_topic = segkit.Length(_YOUTUBE_LEAST_SECONDS, "seconds")

    def write(self, result: segkit.Result) -> str:
        name, chapters = result.transcript.name, self.chapters(result, from_zero=True)

        def refusal(fault: str, option: str, edit: str) -> segkit.OptionError:
            # The options of a segmenter are no help with topics that were taken as they are.
            advice = edit if "reference" in result.config else option
            return segkit.OptionError(f"{name}: {fault}; {advice}")

        if len(chapters) < _YOUTUBE_LEAST_CHAPTERS:
            raise refusal(
                f"gives {counted(len(chapters), 'chapter')}, and YouTube needs at least "
                f"{_YOUTUBE_LEAST_CHAPTERS}",
                f"ask for more with --topics {_YOUTUBE_LEAST_CHAPTERS}",
                "mark more topics",
            )
        lines = []
        for chapter in chapters:
            start, end = chapter.start // 1000, chapter.end // 1000
            if end - start < _YOUTUBE_LEAST_SECONDS:
                raise refusal(
                    f"the chapter at {segkit.clock(start)} lasts {end - start} s, and "
                    f"YouTube needs {_YOUTUBE_LEAST_SECONDS} s",
                    f"set --min-length {_YOUTUBE_LEAST_SECONDS}s or more",
                    "move or remove its boundary",
                )
            # YouTube forbids angle brackets in a description, and treats any time in it as a
            # timestamp.
            title = chapter.title.replace("<", "‹").replace(">", "›")
            title = re.sub(r"(?<=\d):(?=\d)", "∶", title)
            lines.append(f"{segkit.clock(start)} {title}\n")
        text = "".join(lines)
        if len(text.encode()) > _YOUTUBE_MOST_BYTES:
            raise refusal(
                f"{len(chapters)} chapters overflow a YouTube description "
                f"({_YOUTUBE_MOST_BYTES:,} bytes)",
                "ask for fewer with --topics",
                "remove some topics, or shorten their titles",
            )
        return text


@attrs.frozen
class WebVtt(ChapterWriter):
    """A WebVTT file with one cue for each chapter, for `<track kind="chapters">`."""

    suffix = ".chapters.vtt"

    def write(self, result: segkit.Result) -> str:
        return "WEBVTT\n" + "".join(
            f"\n{number}\n{_timestamp(chapter.start)} --> {_timestamp(chapter.end)}\n"
            f"{html.escape(chapter.title, quote=False)}\n"
            for number, chapter in enumerate(self.chapters(result, from_zero=False), 1)
        )


def _timestamp(milliseconds: int) -> str:
    seconds, fraction = divmod(milliseconds, 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{fraction:03}"


@attrs.frozen
class FfMetadata(ChapterWriter):
    """Chapters in FFmpeg's metadata format.

    Add them to a recording with `ffmpeg -i in.mp4 -i FILE -map 0 -map_chapters 1 -codec copy
    out.mp4`.
    """

    suffix = ".ffmetadata"

    def write(self, result: segkit.Result) -> str:
        blocks = [";FFMETADATA1\n"]
        for chapter in self.chapters(result, from_zero=True):
            # FFmpeg joins the next line to one that ends in a backslash, even an escaped one.
            title = re.sub(r"[=;#\\]", r"\\\g<0>", chapter.title.rstrip("\\ ") or "Untitled")
            blocks.append(
                f"[CHAPTER]\nTIMEBASE=1/1000\nSTART={chapter.start}\nEND={chapter.end}\n"
                f"title={title}\n"
            )
        return "".join(blocks)


@attrs.frozen
class Podcast(ChapterWriter):
    """The JSON file that a podcast feed's `<podcast:chapters>` tag points to."""

    suffix = ".chapters.json"

    def write(self, result: segkit.Result) -> str:
        chapters = [
            {
                "startTime": chapter.start / 1000,
                "endTime": chapter.end / 1000,
                "title": chapter.title,
            }
            for chapter in self.chapters(result, from_zero=True)
        ]
        whole = {"version": "1.2.0", "chapters": chapters}
        return json.dumps(whole, ensure_ascii=False, indent=2) + "\n"


@attrs.frozen
class Audacity(ChapterWriter):
    """One Audacity label for each chapter. Load the file with File > Import > Labels."""

    suffix = ".labels.txt"

    def write(self, result: segkit.Result) -> str:
        return "".join(
            f"{chapter.start / 1000:.6f}\t{chapter.end / 1000:.6f}\t{chapter.title}\n"
            for chapter in self.chapters(result, from_zero=False)
        )
