"""Whether two spellings sound alike in English, roughly."""

import re

# Rewritten in this order. A capital is a long vowel, a double vowel, or a sound such as "sh".
_RULES = [
    (re.compile(spelling), sound)
    for spelling, sound in {
        "ph": "f",
        "[sc]h|ti(?=on)": "S",
        "c(?=[eiy])|z": "s",
        "qu": "kw",
        "[cq]": "k",
        "x": "ks",
        "(?<=.)h": "",
        "(?<=[^aeiou])re$": "er",
        "a(?=[^aeiouy]e$)|a[iy]": "A",
        "i(?=[^aeiouy]e$)": "I",
        "o(?=[^aeiouy]e$)|oa": "O",
        "u(?=[^aeiouy]e$)|oo": "U",
        "(?<=[AIOU].)e$": "",
        "(?:ey|ie|ee|y)$|(?<=.)y": "i",
        "e[ae]": "E",
        "o[uw]": "W",
        "a[uw]": "o",
        r"([a-z])\1+": r"\1",
    }.items()
]
_VOWELS = frozenset("aeiouAEIOUW")
_FIRST_VOWEL = re.compile("[aeiouAEIOUW]")
_UNVOICED = str.maketrans("bdgv", "ptkf")
_SLIGHT, _TOLERANCE = 0.5, 0.13
# Many ordinary words sound like a term with fewer sounds than this.
_FEWEST = 5


def sounds(letters: str) -> str:
    """A character for each sound of some lower-case letters and digits."""
    for spelling, sound in _RULES:
        letters = spelling.sub(sound, letters)
    return letters


def sounds_alike(heard: str, meant: str, *, loosely: bool) -> bool:
    """Whether two results of `sounds` are close. `loosely` suits what was written as a name."""
    allowed = (_TOLERANCE * (1 + loosely / 2) * len(meant)) * (len(meant) >= _FEWEST)
    if abs(len(heard) - len(meant)) * _SLIGHT > allowed:
        return False
    if re.findall(r"[\d+#]", heard) != re.findall(r"[\d+#]", meant):
        return False
    # A recogniser hears the end and the stressed vowel best: "nation" is never "Notion".
    if heard[-1] != meant[-1] and not {heard[-1], meant[-1]} <= _VOWELS:
        return False
    same_stress = _FIRST_VOWEL.findall(heard)[:1] == _FIRST_VOWEL.findall(meant)[:1]
    is_distinctive = len(meant) >= _FEWEST and same_stress
    return (loosely or is_distinctive) and _distance(heard, meant) <= allowed


def _distance(first: str, second: str) -> float:
    """The edit distance, in which vowels and voicing count for little."""

    def drop(sound: str) -> float:
        return _SLIGHT if sound in _VOWELS or sound == "r" else 1

    def swap(a: str, b: str) -> float:
        is_slight = {a, b} <= _VOWELS or a.translate(_UNVOICED) == b.translate(_UNVOICED)
        return 0 if a == b else _SLIGHT if is_slight else 2

    row = [0.0]
    for b in second:
        row.append(row[-1] + drop(b))
    for a in first:
        above, row = row, [row[0] + drop(a)]
        for place, b in enumerate(second):
            row.append(
                min(above[place] + swap(a, b), above[place + 1] + drop(a), row[-1] + drop(b))
            )
    return row[-1]
