"""Prints the peak memory for a recording: python measure_memory.py RECORDING MODEL

Every piece is decoded, searched for speech and turned into features. To save hours, the model
hears only the first 30 seconds of each piece, since it takes the same memory for any 30 seconds.
"""

import resource
import sys
from itertools import islice

import faster_whisper

import segkit


class Hasty(faster_whisper.WhisperModel):
    def transcribe(self, *arguments, **options):
        segments, about = super().transcribe(*arguments, **options)
        return islice(segments, 1), about


faster_whisper.WhisperModel = Hasty
recording, model = sys.argv[1:]
last = segkit.read(recording, reader=f"recording:model={model},threads=1,keep=false").utterances[-1]
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
    1 if sys.platform == "darwin" else 1024
)
print(f"the last piece starts near {segkit.clock(last.start)}; the peak is {peak / 1e6:.0f} MB")
