"""Finds the tags, such as `[laughs]`, with which a transcript notes what was heard but not said."""

import re

# Round brackets and stars also hold speech, so there a tag must name a sound.
_SOUND = (
    r"(?i)"
    r"\b(?:laugh|chuckl|giggl|applau|aplaus|clap|cheer|music|musi[kq]|música|cough|sigh(?!t)|sniff"
    r"|sneez|snort|scoff|gasp|groan|grunt|exhal|inhal|clears|clearing|silence|silencio|pause|noise"
    r"|static|beep|ring(?:s|ing)|chim(?:es|ing)|buzz|typing|rustl|crosstalk|cross talk|chatter"
    r"|murmur|mumbl|whisper(?:s|ing)|inaudib|unintelligib|indistinct|indiscernib|speaking \w+$"
    r"|foreign language|rires?\b|risas?\b|risos\b|risate|lach(?:t|en)\b|gelächter|beifall|stille"
    r"|unverständlich|rumores|смех|сме[её]тся|музыка|аплодисменты)"
    r"|笑|掌声|拍手|音[乐楽樂]|웃음|박수|음악"
)
_BRACKETED = re.compile(
    r"\[[^\[\]\n]{1,60}\](?!\()|【[^【】\n]{1,20}】|[(（][^()（）\n]{1,40}[)）]"
    r"|\*[^*\n]{1,40}\*|<[^<>\n]{1,40}>|\{[^{}\n]{1,40}\}"
)
_MOST_WORDS = 5


def may_have_tags(text: str) -> bool:
    """A quick test that most transcripts fail."""
    return any(bracket in text for bracket in "[【(（*<{")


def without_sound_tags(text: str) -> str:
    """The text with a space in place of each tag."""
    return _BRACKETED.sub(_blank_if_tag, text)


def _blank_if_tag(match: re.Match[str]) -> str:
    inside, before = match[0][1:-1], match.string[max(0, match.start() - 1) : match.start()]
    if len(inside.split()) > _MOST_WORDS:
        return match[0]
    # A bracket that follows a letter is code, as in `items[first]`.
    is_square = match[0][0] in "[【" and not (before.isascii() and before.isalnum())
    stands_alone = match[0][0] in "(（*" and len(match[0]) == len(match.string)
    return " " if is_square or stands_alone or re.search(_SOUND, inside) else match[0]
