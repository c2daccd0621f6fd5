"""Beam search in which a prompt's beams share its keys and values.

The library's own search copies those for each beam at every step, which is slow on a CPU.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention as attend

_START, _END, _UNKNOWN = 0, 1, 2
# A beam is given up once its log probability is this far below that of the best finished one.
_HOPELESS = 4.0


class _Decoder:
    """T5's decoder, one token at a time. Activations have the shape (prompts, beams, width)."""

    def __init__(self, model: Any, prompts: Sequence[Sequence[int]], steps: int):
        self._model, self._blocks = model, [block.layer for block in model.decoder.block]
        encoded = [model.encoder(torch.tensor([ids])).last_hidden_state[0] for ids in prompts]
        padded = torch.nn.utils.rnn.pad_sequence(encoded, batch_first=True)
        lengths = torch.tensor([len(ids) for ids in prompts])
        self._is_token = torch.arange(padded.shape[1]) < lengths.view(-1, 1, 1, 1)
        self._prompts = [
            (
                self._heads(cross.EncDecAttention.k(padded)),
                self._heads(cross.EncDecAttention.v(padded)),
            )
            for _, cross, _ in self._blocks
        ]
        self._bias = self._blocks[0][0].SelfAttention.compute_bias(steps, steps)
        self._past: list[list[Tensor]] = [[] for _ in self._blocks]

    def _heads(self, values: Tensor) -> Tensor:
        return values.view(*values.shape[:2], self._model.config.num_heads, -1).transpose(1, 2)

    def step(self, tokens: Tensor, parents: Tensor, position: int) -> Tensor:
        """The log probability of each next token. `parents` says which beam each one continues."""
        x = self._model.decoder.embed_tokens(tokens)
        bias = self._bias[:, :, position : position + 1, : position + 1]
        for (own, cross, feed), past, prompt in zip(
            self._blocks, self._past, self._prompts, strict=True
        ):
            layer, normed = own.SelfAttention, own.layer_norm(x).flatten(0, 1)[:, None]
            query, *new = (self._heads(part(normed)) for part in (layer.q, layer.k, layer.v))
            past[:] = [
                torch.cat([a[parents], b], 2) for a, b in zip(past, new, strict=False)
            ] or new
            x = x + layer.o(attend(query, past[0], past[1], bias, scale=1).reshape(x.shape))
            layer = cross.EncDecAttention
            query = self._heads(layer.q(cross.layer_norm(x)))
            read = attend(query, *prompt, self._is_token, scale=1)
            x = feed(x + layer.o(read.transpose(1, 2).flatten(2)))
        logits: Tensor = self._model.lm_head(self._model.decoder.final_layer_norm(x))
        return logits.float().log_softmax(-1)


@torch.inference_mode()
def search(
    model: Any, prompts: Sequence[Sequence[int]], beams: int, steps: int
) -> list[list[tuple[list[int], float]]]:
    """For each prompt, the token sequences that ended, with their log probabilities, best first."""
    decoder, rows = _Decoder(model, prompts, steps), torch.arange(len(prompts))[:, None]
    tokens, scores = torch.full((len(prompts), 1, 1), _START), torch.zeros(len(prompts), 1)
    parents, best = rows.flatten(), torch.full((len(prompts),), -torch.inf)
    ended: list[list[tuple[list[int], float]]] = [[] for _ in prompts]
    for position in range(steps):
        totals = scores[..., None] + decoder.step(tokens[..., -1], parents, position)
        if position:
            endings = totals[..., _END]
            best = torch.maximum(best, endings.amax(1))
            for row, beam in (endings > best[:, None] - _HOPELESS).nonzero().tolist():
                ended[row].append((tokens[row, beam, 1:].tolist(), float(endings[row, beam])))
        totals[..., [_START, _END, _UNKNOWN]] = -torch.inf
        scores, chosen = totals.flatten(1).topk(beams)
        if (scores[:, 0] < best - _HOPELESS).all():
            break
        origins, following = chosen // totals.shape[-1], chosen % totals.shape[-1]
        parents = (rows * tokens.shape[1] + origins).flatten()
        tokens = torch.cat([tokens[rows, origins], following[..., None]], -1)
    return [sorted(found, key=lambda pair: -pair[1]) for found in ended]
