"""WordLlama's splitter as a topic segmenter. As a script, it splits one file."""

import sys
from functools import cache
from pathlib import Path

import wordllama
from peer_files import speech_of


@cache
def _model() -> wordllama.WordLlamaInference:
    # The package holds its own weights, and finds them offline only in this folder.
    return wordllama.WordLlama.load(
        cache_dir=Path(wordllama.__file__).parent, disable_download=True
    )


def with_wordllama(texts: list[str]) -> list[str]:
    """Chunks of about 8,000 characters."""
    return list(_model().split("\n".join(texts), target_size=8000))


if __name__ == "__main__":
    print(list(map(len, with_wordllama(speech_of(Path(sys.argv[1]))))))
