"""Chinese."""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import pairwise

import attrs

import segkit
from segkit_plugins.languages.neutral import HAN, KANA
from segkit_plugins.languages.stop_lists import stop_list
from segkit_plugins.languages.title_words import title_words

_HAN, _KANA = re.compile(f"[{HAN}]"), re.compile(f"[{KANA}]")
_FILLERS = frozenset(
    "嗯 呃 啊 哦 那个 这个 就是 就是说 其实 然后 觉得 可能 一下 一个 非常 比较 很多 这种 这块 "
    "谢谢 感谢 好的 大家 的话 刚才 所以 现在 东西 事情 特别 应该".split()
)
# The word class for each of Jieba's parts of speech that can stand in a noun phrase.
_CLASSES = {
    **dict.fromkeys("n ns nt nz ng nrt vn an j l x eng".split(), "n"),
    "b": "a",
    "nr": "h",
    "v": "v",
}


@attrs.frozen
class Chinese(segkit.Language):
    """Chinese, split into words by the Jieba dictionary, with stop words and fillers."""

    def tokenize(self, text: str) -> list[str]:
        import rjieba  # Imported here, so that only Chinese waits for its dictionary to load.

        words = rjieba.cut(text.lower().encode(errors="ignore").decode())
        return [word for word in words if word[0].isalnum()]

    @property
    def stop_words(self) -> frozenset[str]:
        return stop_list("zh")

    @property
    def fillers(self) -> frozenset[str]:
        return _FILLERS

    @property
    def title_words(self) -> Mapping[str, tuple[str, ...]]:
        return title_words("zh")

    def word_classes(self, document: segkit.Document) -> str:
        import rjieba

        words = document.words
        classes = [
            _CLASSES.get(rjieba.tag(word)[-1][1], "-") if is_content and len(word) > 1 else "-"
            for word, is_content in zip(words.vocabulary, document.is_content, strict=True)
        ]
        ids = words.ids.tolist()
        letters = list(map(classes.__getitem__, ids))
        # A verb names an activity if it keeps following the same noun, as in 人才培养.
        pairs = list(pairwise(ids))
        counts, uses = Counter(pairs), Counter(ids)
        for place, (noun, verb) in enumerate(pairs, 1):
            if classes[verb] == "v" and classes[noun] == "n":
                letters[place] = "e" if counts[noun, verb] > max(2, uses[verb] / 4) else "-"
        return "".join(letters).replace("v", "-")

    def recognises(self, sample: str) -> float:
        han = len(_HAN.findall(sample))
        # One character says about as much as two or three letters. Text with many kana is Japanese.
        return (
            0.0
            if 10 * len(_KANA.findall(sample)) > han
            else min(1.0, 2 * han / max(1, len(sample)))
        )
