"""Rebuilds the adapter of the titler `t5`: `python build_adapter.py CORPORA [OUTPUT]`.

CORPORA is a folder with the zips that `adapter_examples.py` names. The adapter is a LoRA (Hu et
al. 2021): each chosen weight matrix gains the product of two thin ones, and only those are trained.
"""

import random
import re
import sys
import time
from pathlib import Path

import torch
from adapter_examples import examples
from safetensors.torch import save_file

from segkit_plugins.titlers.t5.files import MODEL
from segkit_plugins.titlers.t5.network import ADAPTER, fastest_type, load_base, tokenized

RANK, BATCH, RATE, WARM_UP, STEPS = 8, 8, 1.5e-3, 10, 250
# What is saved is a moving average of the weights, so that a run can be stopped at any checkpoint.
AVERAGED_STEPS = 40
# The first eight encoder blocks stay as they are, so that no gradient has to pass through them.
ADAPTED = re.compile(
    r"encoder\.block\.(8|9|10|11)\..*\.(q|k|v|o|wi_0|wi_1|wo)"
    r"|decoder\..*\.(SelfAttention\.[qv]|EncDecAttention\.[qkvo]|wo)"
)


def attach_adapter(model: torch.nn.Module) -> dict[str, torch.Tensor]:
    """Add the thin matrices to a frozen model, and return them by the names that they ship with."""
    weights = {}
    for name, layer in model.requires_grad_(False).named_modules():
        if ADAPTED.fullmatch(name):
            down = torch.randn(RANK, layer.in_features) / layer.in_features**0.5
            up = torch.zeros(layer.out_features, RANK)
            weights |= {f"{name}.down": down.requires_grad_(), f"{name}.up": up.requires_grad_()}

            def adapted(_, inputs, output, down=down, up=up):
                return output + inputs[0] @ down.T.to(output.dtype) @ up.T.to(output.dtype)

            layer.register_forward_hook(adapted)
    return weights


def batches(pairs: list[tuple[str, str]], rng: random.Random) -> list[list[tuple[str, str]]]:
    """Batches in a random order. Each has prompts of a similar length, to save padding."""
    rng.shuffle(pairs)
    found = []
    for start in range(0, len(pairs), 16 * BATCH):
        pool = sorted(pairs[start : start + 16 * BATCH], key=lambda pair: len(pair[0]))
        found += [pool[first : first + BATCH] for first in range(0, len(pool), BATCH)]
    rng.shuffle(found)
    return found


def train(corpora: Path, output: Path) -> None:
    """Make at most one pass over the examples, and save the adapter every 25 steps."""
    rng = random.Random(0)
    torch.manual_seed(0)
    steps = batches(list(examples(corpora, rng)), rng)[:STEPS]
    tokenizer, model = load_base(MODEL)
    weights = attach_adapter(model.to(fastest_type()))
    optimiser = torch.optim.AdamW(weights.values(), RATE, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / WARM_UP, 1)
    )
    averages = {name: weight.detach().clone() for name, weight in weights.items()}
    losses = []
    for step, batch in enumerate(steps, 1):
        prompts, titles = zip(*batch, strict=True)
        labels = tokenized(tokenizer, titles).input_ids
        labels[labels == tokenizer.pad_token_id] = -100
        inputs = tokenized(tokenizer, prompts)
        logits = model(**inputs, labels=labels, use_cache=False).logits
        loss = torch.nn.functional.cross_entropy(logits.float().flatten(0, 1), labels.flatten())
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        for name, weight in weights.items():
            averages[name].lerp_(weight.detach(), max(1 / AVERAGED_STEPS, 4 / (step + 3)))
        losses.append(loss.item())
        if step % 25 == 0 or step == len(steps):
            save_file({name: average.half() for name, average in averages.items()}, output)
            mean, seconds = sum(losses) / len(losses), time.process_time()
            print(f"step {step} of {len(steps)}: loss {mean:.3f}, {seconds:.0f} s", flush=True)
            losses.clear()


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    train(Path(sys.argv[1]), Path(sys.argv[2]) if sys.argv[2:] else ADAPTER)
