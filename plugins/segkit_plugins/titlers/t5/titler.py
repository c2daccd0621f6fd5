"""The titler `t5`."""

from collections.abc import Sequence

import attrs

import segkit
from segkit_plugins.extras import require_extra
from segkit_plugins.titlers.base import Naming, TopicTitler, Untitled
from segkit_plugins.titlers.t5.choice import best_first
from segkit_plugins.titlers.t5.files import MODEL, check_folder
from segkit_plugins.titlers.t5.prompt import prompt

_BATCH = 12
# With fewer words than this, the model has nothing to go by.
_FEWEST_WORDS = 10
_ONLY_ENGLISH = (
    "t5 knows only English, so the default titler made the titles; "
    "if the transcript is in English, add --language en"
)


@attrs.frozen
class T5(TopicTitler):
    """Writes English titles on this computer, with the language model flan-t5-base and an adapter.

    It needs the extra `titles`, and downloads 990 MB on first use. A topic gets the default
    titler's title if the model's titles all repeat a word or name something that was not said.
    """

    model: str = segkit.parameter(MODEL, "That model on Hugging Face, or a folder with a copy.")
    beams: int = segkit.parameter(
        8, "The number of titles that are explored at once.", least=1, below=65
    )

    def __attrs_post_init__(self) -> None:
        check_folder(self.model)
        require_extra("titles", "torch", "transformers")

    def name(self, document: segkit.Document, topics: Sequence[Untitled]) -> list[Naming]:
        if segkit.name_of(document.language) != "en":
            return [Naming(note=_ONLY_ENGLISH)] * len(topics)
        from segkit_plugins.titlers.t5.network import load, write_titles

        wordy = [topic for topic in topics if len(_stem_ids(document, topic)) >= _FEWEST_WORDS]
        titles = {}
        if wordy:
            load(self.model)  # A download shows its own progress, so it comes before the bar.
        with segkit.progress("titling", len(wordy)) as advance:
            for first in range(0, len(wordy), _BATCH):
                batch = wordy[first : first + _BATCH]
                prompts = [prompt(document, topic) for topic in batch]
                found = write_titles(self.model, prompts, self.beams)
                for topic, written in zip(batch, found, strict=True):
                    said = {document.stems.vocabulary[i] for i in _stem_ids(document, topic)}
                    defaults = topic.default_titles()
                    titles[topic] = best_first(document.language, written, said, defaults)
                advance(len(batch))
        return [Naming(titles.get(topic, ())) for topic in topics]


def _stem_ids(document: segkit.Document, topic: Untitled) -> segkit.Ints:
    offsets, segment = document.stems.offsets, topic.segment
    return document.stems.ids[offsets[segment.start_index] : offsets[segment.end_index]]
