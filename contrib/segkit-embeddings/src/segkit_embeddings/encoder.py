"""Turns sentences into vectors of length 1 with ONNX Runtime."""

import os
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np
from tokenizers import Tokenizer, Truncation

import segkit
from segkit import Floats, Ints

Pooling: TypeAlias = Literal["mean", "first"]

# A sentence has at most 40 words here, so only something like a pasted link reaches this limit.
_MAX_TOKENS = 256
_BATCH_TOKENS = 1024
_INPUTS = {"input_ids", "attention_mask", "token_type_ids"}


def _session(network: Path, threads: int) -> Any:
    # The official builds report usage to their maker unless this is set before they load.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Idle threads would otherwise take the cores from other jobs.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])


class Encoder:
    """A tokenizer and a network that gives a vector for each token, or for each sentence."""

    def __init__(self, tokenizer: Path, network: Path, pooling: Pooling, threads: int):
        self._pooling = pooling
        try:
            self._tokenizer = Tokenizer.from_file(str(tokenizer)).compile()
        except Exception as error:
            raise segkit.OptionError(f"{tokenizer}: is not a tokenizer: {error}") from None
        try:
            self._session = _session(network, threads)
        except Exception as error:  # ONNX Runtime's errors have no common base.
            raise segkit.OptionError(f"{network}: cannot be loaded: {error}") from None
        self._inputs = {item.name: item.type for item in self._session.get_inputs()}
        outputs = [item.name for item in self._session.get_outputs()]
        self._output = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]
        if not {"input_ids"} <= set(self._inputs) <= _INPUTS or self._output == "logits":
            raise segkit.OptionError(
                f"{network}: is not a sentence encoder: it turns {', '.join(self._inputs)} "
                f"into {self._output}"
            )

    def embed(self, texts: Sequence[str]) -> Floats:
        """A vector of length 1 for each text, with shape (texts, dimensions).

        `texts` must not be empty.
        """
        distinct = list(dict.fromkeys(texts))
        encodings = self._tokenizer.encode_batch(
            distinct, padding=None, truncation=Truncation(max_length=_MAX_TOKENS)
        )
        # Batches of one length need no padding.
        by_length = defaultdict(list)
        for index, encoding in enumerate(encodings):
            by_length[max(1, len(encoding))].append(index)
        batches = [
            indexes[start : start + _BATCH_TOKENS // length]
            for length, indexes in by_length.items()
            for start in range(0, len(indexes), _BATCH_TOKENS // length)
        ]
        vectors = []
        with segkit.progress("embedding", len(distinct)) as advance:
            for batch in batches:
                vectors.append(self._run(np.array([encodings[i].ids or [0] for i in batch])))
                advance(len(batch))
        rows = {distinct[index]: row for row, index in enumerate(chain.from_iterable(batches))}
        return np.concatenate(vectors)[[rows[text] for text in texts]]

    def _run(self, ids: Ints) -> Floats:
        given = {"input_ids": ids, "attention_mask": 0 * ids + 1, "token_type_ids": 0 * ids}
        feed = {
            name: given[name].astype(np.int32 if "int32" in kind else np.int64)
            for name, kind in self._inputs.items()
        }
        (found,) = self._session.run([self._output], feed)
        if found.ndim == 3:
            found = found.mean(1) if self._pooling == "mean" else found[:, 0]
        found = found.astype(np.float64)
        return np.asarray(found / np.linalg.norm(found, axis=1, keepdims=True).clip(1e-12))
