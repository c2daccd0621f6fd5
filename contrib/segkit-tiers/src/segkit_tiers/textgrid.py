"""Praat's TextGrid. Its long and short forms are the same values, with and without labels."""

import re

import attrs

import segkit
from segkit_tiers.tiers import Tier, TierReader, head_of

_HEADER = r'File type ?= ?"ooTextFile(?: short)?"\s+(?:Object class ?= ?)?"TextGrid"'
_OTHER_FORMS = rb'ooBinaryFile\x08TextGrid|\W{0,3}"Praat chronological TextGrid text file"'
# This skips comments, labels such as `xmin =` and indexes such as `[1]:`, and then captures a
# string or any other word.
_VALUE = re.compile(
    r"""(?:[\s=:]++|![^\n]*+|\[\d*+\]|[A-Za-z]++\??(?=[\s=:\[]))*+
        (?:"((?:[^"]++|"")*+)"(?!\S)|(\S++))?""",
    re.VERBOSE,
)
# Aligners name their tiers `words` and `phones`, or `Speaker - words` and so on.
_LAYER = re.compile(r"(?is)(?:(.*) - )?(?:(words?)|phones?|phonemes?|syllables?)")


class _Values:
    """The file's values, one at a time."""

    def __init__(self, source: segkit.Source, start: int):
        self._source, self._text, self._start, self._end = source, source.text, start, start

    def error(self, cause: str) -> segkit.InputError:
        """An error at the last value."""
        return self._source.error(cause, self._text.count("\n", 0, self._start) + 1)

    def take(self) -> tuple[str | None, str | None]:
        """The next value as (string, None) or (None, word); both are None at the end."""
        match = _VALUE.match(self._text, self._end)
        assert match
        self._start, self._end = max(match.start(1), match.start(2), self._end), match.end()
        return match[1], match[2]

    def _unexpected(self, wanted: str, found: str | None) -> segkit.InputError:
        if found is None:
            return self.error(f"is cut off: {wanted} should follow")
        return self.error(f"expected {wanted}, not {found[:40]!r}")

    def string(self) -> str:
        """The next value, which must be quoted."""
        string, word = self.take()
        if string is None:
            raise self._unexpected('text in quotes (with "" for a quote mark)', word)
        return string.replace('""', '"').strip()

    def time(self) -> float:
        """The next value, in seconds."""
        string, word = self.take()
        try:
            # Scripts that follow the system's locale write a decimal comma.
            return float((word or "").replace(",", "."))
        except ValueError:
            raise self._unexpected("a time in seconds", word or string) from None

    def count(self) -> int:
        """The next value, which must be a number of items."""
        string, word = self.take()
        if not (word and word.isdecimal() and len(word) < 10):
            raise self._unexpected("a size", word or string)
        return int(word)


@attrs.frozen
class TextGrid(TierReader):
    """Reads Praat TextGrid text files. Each interval tier is a speaker, unless it holds phones."""

    silence: tuple[str, ...] = segkit.parameter(
        ("sil", "sp", "<sil>", "<eps>", "<p:>", "#"),
        "The labels that mark a pause, such as those that forced aligners write.",
    )

    def recognises(self, source: segkit.Source) -> float:
        head = head_of(source)
        return bool(re.match(rb"\W*+" + _HEADER.encode(), head) or re.match(_OTHER_FORMS, head))

    def parse(self, source: segkit.Source) -> list[Tier]:
        if re.match(_OTHER_FORMS, head_of(source)):
            raise source.error('is a binary or chronological TextGrid; use "Save as text file"')
        header = re.search(_HEADER, source.text)
        if header is None:
            raise source.error('is not a TextGrid: it lacks File type = "ooTextFile"', 1)
        values = _Values(source, header.end())
        values.time(), values.time()
        size = 0 if values.take()[1] == "<absent>" else values.count()
        tiers = [self._tier(values) for _ in range(size)]
        if values.take() != (None, None):
            raise values.error("goes on after its last tier: a size is too small")
        return tiers

    def _tier(self, values: _Values) -> Tier:
        kind = values.string()
        if kind not in ("IntervalTier", "TextTier"):
            raise values.error(f"expected IntervalTier or TextTier, not {kind[:40]!r}")
        name = values.string()
        values.time(), values.time()
        layer = _LAYER.fullmatch(name)
        speaker = (layer[1] if layer else name) or None
        pieces = []
        for _ in range(values.count()):
            start = values.time()
            end = values.time() if kind == "IntervalTier" else None
            text = values.string()
            if text and text not in self.silence:
                try:
                    pieces.append(segkit.Utterance(text, start, end, speaker))
                except segkit.InputError as error:
                    raise values.error(str(error)) from None
        aside = "parts of words" if layer and not layer[2] else ""
        return Tier(name, speaker, pieces, "points" if kind == "TextTier" else aside)
