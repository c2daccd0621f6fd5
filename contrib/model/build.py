"""Rebuilds the shipped model from its training meetings: `python build.py CORPORA`.

CORPORA is a folder with a zip for each corpus. A text file here lists each corpus's meetings.
"""

import sys
from pathlib import Path

import attrs

import segkit

HERE = Path(__file__).parent
TARGET = HERE.parents[1] / "plugins/segkit_plugins/segmenters/crf/default-model.json"
PUBLISHERS = {
    "icsi": "icsi",
    "ami": "ami",
    "committee": "committee",
    "optech": "optech",
    "btc-talks": "bitcointranscripts",
    "btc-podcasts": "bitcointranscripts",
    "btc-meetups": "bitcointranscripts",
    "coderefinery": "coderefinery",
    "zcash": "zcash",
}
# Their utterances are captions or stretches of speech, and not sentences that an editor ended.
_UNEDITED = ("icsi", "ami", "coderefinery")


def listed_meetings(corpora: Path, name: str) -> list[segkit.Transcript]:
    """The meetings of one corpus that its list here names."""
    return segkit.read_corpus(corpora / f"{name}.zip", meetings=f"@{HERE / name}.txt")


def training_meetings(corpora: Path, name: str) -> list[segkit.Transcript]:
    """The listed meetings, grouped by publisher and with a full stop at each sentence's end.

    Editors often leave the stop out before a heading, which a model must not learn to rely on.
    """

    def ended(utterance: segkit.Utterance) -> segkit.Utterance:
        lacks_stop = name not in _UNEDITED and utterance.text[-1:].isalnum()
        return attrs.evolve(utterance, text=utterance.text + ".") if lacks_stop else utterance

    return [
        attrs.evolve(meeting, utterances=map(ended, meeting.utterances), corpus=PUBLISHERS[name])
        for meeting in listed_meetings(corpora, name)
    ]


def train(corpora: Path, without: str = "") -> segkit.Model:
    """A model of every publisher's meetings, apart from those of `without`."""
    names = [name for name, publisher in PUBLISHERS.items() if publisher != without]
    meetings = [meeting for name in names for meeting in training_meetings(corpora, name)]
    return segkit.train(meetings, segmenter="crf:adapt=false")


if __name__ == "__main__":
    train(Path(sys.argv[1])).save(TARGET, force=True)
