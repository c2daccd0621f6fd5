"""Titles from the words that set a topic apart from the rest of the meeting."""

import attrs
import numpy as np

import segkit

_BLOCK_WORDS = 200


@attrs.frozen
class Keywords(segkit.Titler):
    """Ranks content words by their frequency in the topic and their rarity in the meeting."""

    keywords: int = segkit.parameter(6, "The most keywords for a topic.", least=0)
    title_words: int = segkit.parameter(3, "The most words in a title.", least=1)

    def title(
        self, document: segkit.Document, segmentation: segkit.Segmentation
    ) -> segkit.Segmentation:
        tokenize = document.language.tokenize
        names = {
            word for who in {u.speaker for u in document.utterances} for word in tokenize(who or "")
        }
        sayable = [
            len(w) > 2 and w not in names and not w.isdigit() for w in document.words.vocabulary
        ]
        words = document.words.where(document.is_content & np.array(sayable, np.bool_))
        stems = words.renamed(document.language.stem(words.vocabulary))
        blocks = document.words.offsets[stems.utterance_of_token] // _BLOCK_WORDS
        types = max(1, len(stems.vocabulary))
        spread = np.bincount(np.unique(blocks * types + stems.ids) % types, minlength=types)
        rarity = np.log((blocks.max(initial=0) + 2) / spread.clip(1))

        def titled(segment: segkit.Segment) -> segkit.Segment:
            tokens = slice(stems.offsets[segment.start_index], stems.offsets[segment.end_index])
            present, counts = np.unique(stems.ids[tokens], return_counts=True)
            order = np.argsort(-counts * rarity[present], kind="stable")
            best = [
                words.vocabulary[
                    int(np.bincount(words.ids[tokens][stems.ids[tokens] == stem]).argmax())
                ]
                for stem in present[order[: max(self.keywords, self.title_words)]]
            ]
            return attrs.evolve(
                segment,
                title=" ".join(best[: self.title_words]).capitalize(),
                keywords=tuple(best[: self.keywords]),
                subsegments=tuple(map(titled, segment.subsegments)),
            )

        return attrs.evolve(segmentation, segments=tuple(map(titled, segmentation.segments)))
