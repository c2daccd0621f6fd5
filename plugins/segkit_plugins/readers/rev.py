"""Rev AI's JSON."""

import attrs

import segkit
from segkit_plugins.readers.json.node import Node
from segkit_plugins.readers.json_formats import JsonReader, unfinished
from segkit_plugins.readers.word_times import Hint, Turn, regroup_turns, split_at_words


@attrs.frozen
class Rev(JsonReader):
    """Monologues of words and punctuation; seconds."""

    format = "rev"

    def utterances(self, root: Node, notes: list[str]) -> list[segkit.Utterance]:
        if root.get("monologues") is None and root.get("status"):
            raise unfinished(root.text("status"), root.text("failure_detail", ""))
        return regroup_turns(map(_turn, root["monologues"]))


def _turn(monologue: Node) -> Turn:
    name = monologue["speaker_info"].label("display_name") if monologue.get("speaker_info") else ""
    values: list[str] = []
    words: list[Hint] = []
    after_word = False
    for element in monologue["elements"]:
        value, is_word = element.text("value"), element.get("type") != "punct"
        if is_word:
            word = element.piece(value, element.hint("ts"), element.hint("end_ts"))
            words.append((value, word.start, word.end))
            # Spaces are elements of their own, but a file without punctuation may lack them.
            if after_word and value[:1] < "\u0e00":
                values.append(" ")
        values.append(value)
        after_word = is_word
    speaker = name or monologue.label("speaker")
    return split_at_words(segkit.Utterance("".join(values), speaker=speaker), words)
