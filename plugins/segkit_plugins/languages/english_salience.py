"""Estimates how likely an English word is to name a subject, without a part-of-speech tagger."""

import numpy as np

import segkit
from segkit import Floats

# A word that follows one in the first list is probably in a noun phrase. A word that follows one in
# the second list is probably a verb or an adjective.
_BEFORE_NOUNS = frozenset(
    "a an the our your my their his its these those any some new "
    "about of on for with in from".split()
)
_BEFORE_VERBS = frozenset(
    "i you we they he she it to can can't could will would should might must don't doesn't didn't "
    "just really very so be been is are was were i'm it's that's we're you're they're i'll we'll "
    "i've we've gonna wanna let's not never".split()
)
# Words that any meeting uses, whatever it is about.
VAGUE = frozenset(
    """
    add agree agreed answer apparently ask asked asking assume awesome bad believe best big bunch
    call called case chance change check clear comment comments couple curious day days different
    easy eight eighty eleven end example excellent fact fair feel feeling fifteen fifty figure find
    first five folks forty forward found four fun funny gave glad half hand happen happened happens
    happy hard hear heard help hope hopefully huge hundred idea ideas important interested
    interesting issue item keep leave left long love main makes matter meant mention mentioned mind
    minute minutes moment morning move moving nice nine ninety next number o'clock okay part people
    perfect person place point possible problem question questions quick quickly ready real reason
    remember run second sense seven seventy share show side similar simple six sixty small sound
    sounds speak start started starting stop super talk talked talking ten term terms third thirty
    thoughts thousand three time times today told tomorrow topic totally tried true turn twelve
    twenty type understand wait week weeks welcome wonder wondering work worked working works worth
    wrong year years yesterday zero last old thinks knows knew gosh god damn shit fuck fucking blah
    monday tuesday wednesday thursday friday saturday sunday hour hours month months tonight later
    earlier soon pound pounds dollar dollars percent whoever oughta dunno lemme gimme wants needed
    specific specifically general current currently recent discuss discussed discussing bring
    couldn didn doesn isn taken seeing looked lovely brilliant fantastic amazing
""".split()
)


def _weight(word: str) -> float:
    if word in VAGUE:
        return 0.1
    if (
        word.endswith("ly") and not word.endswith(("ply", "bly", "mily", "maly"))
    ) or "'" in word.removesuffix("'s"):
        return 0.05
    return (0.4 if word.endswith("ed") and not word.endswith("eed") else 1.0) * (
        0.5 if len(word) < 3 else 1.0
    )


def salience(words: segkit.Terms) -> Floats:
    """A weight for each token, which is higher for a specific word that stands where nouns do."""
    own = np.array([_weight(word) for word in words.vocabulary])
    lends = np.array(
        [
            1.0 if w in _BEFORE_NOUNS else 0.25 if w in _BEFORE_VERBS else 0.7
            for w in words.vocabulary
        ]
    )
    return np.asarray(own[words.ids] * lends[np.roll(words.ids, 1)], np.float64)
