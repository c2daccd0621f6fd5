"""Estimates how likely an English word is to name a subject, without a part-of-speech tagger."""

import numpy as np

import segkit
from segkit import Floats
from segkit_plugins.languages.arrays import (
    before,
)
from segkit_plugins.languages.vocabulary import vocabulary_of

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


def salience(words: segkit.Terms) -> Floats:
    """A weight for each token, which is higher for a specific word that stands where nouns do."""
    vocabulary = vocabulary_of(words)
    own = np.where(vocabulary.lengths < 3, 0.5, 1.0)
    own[vocabulary.ending("ed") & ~vocabulary.ending("eed")] *= 0.4
    own[vocabulary.ending("ly") & ~vocabulary.ending("ply", "bly", "mily", "maly")] = 0.05
    own[vocabulary.count("'") > vocabulary.ending("'s")] = 0.05
    own[vocabulary.among(VAGUE)] = 0.1
    lends = np.where(vocabulary.among(_BEFORE_VERBS), 0.25, 0.7)
    lends[vocabulary.among(_BEFORE_NOUNS)] = 1.0
    return np.asarray(own.take(words.ids) * before(lends.take(words.ids)))
