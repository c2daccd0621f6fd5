"""Chinese."""

import re

import attrs

import segkit
from segkit_plugins.languages.neutral import HAN, KANA
from segkit_plugins.languages.stop_lists import stop_list

_HAN, _KANA = re.compile(f"[{HAN}]"), re.compile(f"[{KANA}]")
_FILLERS = frozenset(
    "嗯 呃 啊 哦 那个 这个 就是 就是说 其实 然后 觉得 可能 一下 一个 非常 比较 很多 这种 这块 "
    "谢谢 感谢 好的 大家 的话 刚才 所以 现在 东西 事情 特别 应该".split()
)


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

    def recognises(self, sample: str) -> float:
        han = len(_HAN.findall(sample))
        # One character says about as much as two or three letters. Text with many kana is Japanese.
        return (
            0.0
            if 10 * len(_KANA.findall(sample)) > han
            else min(1.0, 2 * han / max(1, len(sample)))
        )
