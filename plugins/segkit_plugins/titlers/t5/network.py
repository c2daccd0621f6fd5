"""Runs flan-t5-base with the adapter."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors.torch import load_file

import segkit
from segkit_plugins.titlers.t5.beams import search
from segkit_plugins.titlers.t5.files import MODEL, folder_of

ADAPTER = Path(__file__).with_name("adapter.safetensors")
_PROMPT_TOKENS, _TITLE_TOKENS = 384, 18

if hasattr(os, "register_at_fork"):
    # PyTorch's threads do not survive a fork, and a worker that waited for them would hang.
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


def fastest_type() -> torch.dtype:
    """bfloat16 is several times as fast on a processor that has it, and slow on any other."""
    has = torch.cpu.get_capabilities()
    return torch.bfloat16 if has.get("avx512_bf16") or has.get("amx_bf16") else torch.float32


@contextmanager
def _quiet() -> Iterator[None]:
    """Hide the library's bars and its advice to programmers."""
    logging: Any = transformers.logging
    verbosity, has_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if has_bars:
            logging.enable_progress_bar()


def load_base(name: str) -> tuple[Any, Any]:
    """The tokenizer and the model without the adapter."""
    folder = folder_of(name)
    with _quiet():
        # This is the model's own activation, in one operation rather than eight.
        model: Any = transformers.T5ForConditionalGeneration.from_pretrained(
            folder, use_safetensors=True, dense_act_fn="gelu_pytorch_tanh"
        )
        return transformers.T5Tokenizer.from_pretrained(folder), model.eval()


def tokenized(tokenizer: Any, texts: Sequence[str]) -> Any:
    """The texts as one padded batch."""
    return tokenizer(
        list(texts), padding=True, truncation=True, max_length=_PROMPT_TOKENS, return_tensors="pt"
    )


@lru_cache(maxsize=1)
def load(name: str) -> tuple[Any, Any]:
    """The tokenizer and the model. The adapter is added to its weights, and so costs no time."""
    tokenizer, model = load_base(name)
    if (model.config.d_model, model.config.d_ff, model.config.num_layers) != (768, 2048, 12):
        raise segkit.OptionError(f"{name}: holds another model, but the adapter fits only {MODEL}")
    adapter = load_file(ADAPTER)
    for layer in {key.rpartition(".")[0] for key in adapter}:
        change = adapter[f"{layer}.up"].float() @ adapter[f"{layer}.down"].float()
        model.get_submodule(layer).weight.data += change
    return tokenizer, model.to(fastest_type())


def write_titles(name: str, prompts: Sequence[str], beams: int) -> list[list[tuple[str, float]]]:
    """For each prompt, the likeliest titles with their log probabilities."""
    tokenizer, model = load(name)
    # One text at a time starts no threads in the tokenizer, which would complain after a fork.
    ids = [tokenized(tokenizer, [prompt]).input_ids[0].tolist() for prompt in prompts]
    return [
        [(tokenizer.decode(tokens, skip_special_tokens=True).strip(), p) for tokens, p in found]
        for found in search(model, ids, beams, _TITLE_TOKENS)
    ]
