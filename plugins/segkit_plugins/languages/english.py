"""English."""

import re
from collections.abc import Mapping, Sequence

import attrs
import Stemmer

import segkit
from segkit_plugins.languages.english_salience import salience
from segkit_plugins.languages.english_tagger import word_classes
from segkit_plugins.languages.english_transitions import TRANSITIONS
from segkit_plugins.languages.title_words import title_words

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_FILLERS = _words("""
    ah aha ahh alright aw bye cool eh er erm gonna gotta ha hello hey hi hm hmm huh kay kinda mhm
    mm mmm nah nope oh ok okay ooh oops ow sorry sorta thank thanks uh uhm um umm wanna whoa wow
    yea yeah yep yes yup
""")

# Function words, and the verbs and adverbs that conversation uses whatever the subject. General
# stop lists also drop words such as "research", "system" and "website", which are topics here.
_STOP_WORDS = _words("""
    a able about above across actually after again against ago ahead all almost along already also
    although always am among an and another any anybody anymore anyone anything anyway anyways are
    aren't around as at away back basically be because been before behind being below better
    between bit both but by came can can't cannot cause certainly come comes coming cos could
    couldn't course cuz d definitely did didn't do does doesn't doing don't done down during each
    either else enough especially essentially even ever every everybody everyone everything exactly
    far few fine for from further get gets getting give given gives go goes going gone good got
    great guess guys had hadn't has hasn't have haven't having he he'd he'll he's her here here's
    hers herself him himself his how how's however i i'd i'll i'm i've if in indeed instead into is
    isn't it it'd it'll it's its itself just kind know least less let let's like little ll look
    looking looks lot lots m made make makes making many may maybe me mean means might mine more
    most much must my myself need needs neither never no nobody none nor not nothing now obviously
    of off often on once one ones only onto or other others otherwise our ours ourselves out over
    own per perhaps please pretty probably put quite rather re really right s said same say saying
    says see seem seems seen shall she she'd she'll she's should shouldn't since so some somebody
    somehow someone something sometimes somewhere sort still stuff such suppose sure t take takes
    taking tell than that that'd that'll that's the their theirs them themselves then there
    there'll there's therefore these they they'd they'll they're they've thing things think
    thinking this those though thought through thus till to together too took toward towards try
    trying two under unless until up upon us use used using ve very via want wanted wants was
    wasn't way we we'd we'll we're we've well went were weren't what what's whatever when whenever
    where where's whereas whether which while who who's whole whom whose why will with within
    without won't would wouldn't y'all yet you you'd you'll you're you've your yours yourself
""")

# These come from Galley et al. 2003, who chose them on 25 ICSI meetings. "ok" is added because the
# ICSI transcripts spell "okay" that way.
_CUE_PHRASES = (
    "okay",
    "ok",
    "shall",
    "anyway",
    "we're",
    "alright",
    "let's",
    "but",
    "so",
    "and",
    "should",
    "good",
)


@attrs.frozen
class English(segkit.Language):
    """English words with their contractions, Snowball stems, fillers and cue phrases."""

    def tokenize(self, text: str) -> list[str]:
        return _WORD.findall(text.lower().replace("’", "'"))

    def stem(self, words: Sequence[str]) -> list[str]:
        return list(Stemmer.Stemmer("english", 0).stemWords(words))

    @property
    def stop_words(self) -> frozenset[str]:
        return _STOP_WORDS

    @property
    def fillers(self) -> frozenset[str]:
        return _FILLERS

    @property
    def cue_phrases(self) -> tuple[str, ...]:
        return _CUE_PHRASES

    @property
    def transitions(self) -> Mapping[str, tuple[str, ...]]:
        return TRANSITIONS

    @property
    def title_words(self) -> Mapping[str, tuple[str, ...]]:
        return title_words("en")

    def word_classes(self, document: segkit.Document) -> str:
        return word_classes(document)

    def salience(self, words: segkit.Terms) -> segkit.Floats:
        return salience(words)
