"""A built encoder in torch, frozen but for two thin matrices beside each of its own, and a head."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

Framed = tuple[Any, int]  # a sequence of tokens, and where its second text begins
Dense = tuple[Tensor, ...]  # whole-number weights, the same transposed, their scales, the bias, down and up
_HEADS, _DROPOUT = 12, 0.1
_REPORT = 20  # steps
# Without the instructions for them, bytes and half floats are many times slower than plain floats.
_IS_NARROW = torch.cpu._is_avx512_bf16_supported()
_HALF = torch.bfloat16 if _IS_NARROW else torch.float32


class Base:
    """What `prepare` wrote of one encoder: its weights, and every text as its tokens."""

    def __init__(self, file: Path) -> None:
        self.stored = dict(np.load(file))
        ends = np.cumsum(self.stored["lengths"], dtype=np.int64)[:-1]
        parts = {name: self.stored[name] for name in ("ids", "starts", "ends") if name in self.stored}
        self.tokens = {name: np.split(flat.astype(np.int64), ends) for name, flat in parts.items()}

    def framed(self, first: Any, second: Any, most: int) -> Framed:
        head = np.concatenate([self.stored["opening"], first, self.stored["middle"]])
        return np.concatenate([head, second[: most - len(head) - 1], self.stored["closing"]]), len(head)


class _WholeProduct(torch.autograd.Function):
    """A product with frozen weights, in bytes both ways, which a processor does four times as fast."""

    @staticmethod
    def forward(context: Any, rows: Tensor, weights: Tensor, transposed: Tensor) -> Tensor:
        context.save_for_backward(transposed)
        return _in_bytes(rows, weights)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return _in_bytes(gradient, context.saved_tensors[0]), None, None


def _in_bytes(rows: Tensor, weights: Tensor) -> Tensor:
    if not _IS_NARROW:
        return rows @ weights.float()
    scale = rows.abs().amax(1, keepdim=True) / 127 + 1e-20
    return torch._int_mm((rows / scale).round().to(torch.int8), weights) * scale


def _dense(state: Tensor, dense: Dense) -> Tensor:
    weights, transposed, scale, bias, down, up = dense
    thin = state.to(_HALF) @ down.to(_HALF) @ up.to(_HALF)
    product: Tensor = _WholeProduct.apply(state, weights, transposed)  # type: ignore[no-untyped-call]
    return product * scale + bias + thin


def _norm(state: Tensor, norm: tuple[Tensor, Tensor], epsilon: float) -> Tensor:
    return functional.layer_norm(state, norm[0].shape, *norm, epsilon)


@torch.compile(dynamic=True)
def _before_attention(state: Tensor, dense: list[Dense]) -> list[Tensor]:
    return [_dense(state, each) for each in dense]


@torch.compile(dynamic=True)
def _after_attention(
    state: Tensor, attended: Tensor, dense: list[Dense], norms: list[tuple[Tensor, Tensor]], epsilon: float
) -> Tensor:
    state = _norm(state + _dense(attended, dense[0]), norms[0], epsilon)
    return _norm(state + _dense(functional.gelu(_dense(state, dense[1])), dense[2]), norms[1], epsilon)


def _attend(*parts: Tensor) -> Tensor:
    """In plain floats: in half floats, its gradient takes four times as long."""
    queries, keys, values = (each.unflatten(1, (_HEADS, -1)).transpose(0, 1)[None] for each in parts)
    return functional.scaled_dot_product_attention(queries, keys, values)[0].transpose(0, 1).flatten(1)


class Network(nn.Module):
    def __init__(self, base: Base, rank: int) -> None:
        super().__init__()
        stored = base.stored
        words = np.zeros((stored["used"].max() + 1, stored["words"].shape[1]), np.float32)
        words[stored["used"]] = stored["words"] * stored["words.scale"]
        self.fixed = {
            k: torch.tensor(v) for k, v in (stored | {"words": words}).items() if v.dtype.kind == "f"
        }
        weights = [torch.tensor(stored[f"w{n}"]) for n in range(len(stored)) if f"w{n}" in stored]
        self.down = nn.ParameterList(torch.randn(len(each), rank) / len(each) ** 0.5 for each in weights)
        self.up = nn.ParameterList(torch.zeros(rank, each.shape[1]) for each in weights)
        self.head = nn.ParameterDict()
        self._dense: list[Dense] = [
            (each, each.T.contiguous(), self.fixed[f"s{n}"], self.fixed[f"b{n}"], self.down[n], self.up[n])
            for n, each in enumerate(weights)
        ]
        self._norms = [(self.fixed[f"gain{n}"], self.fixed[f"shift{n}"]) for n in range(len(weights) // 3)]
        self._epsilon, self._second_type = float(stored["epsilon"]), int(stored["second_type"])

    def states(self, framed: Sequence[Framed]) -> tuple[Tensor, Tensor]:
        """Of every token, one sequence after another with no padding, and where each sequence begins."""
        fixed, lengths = self.fixed, [len(ids) for ids, _ in framed]
        positions = np.concatenate([np.arange(length) for length in lengths])
        types = (positions >= np.repeat([second for _, second in framed], lengths)) * self._second_type
        words = fixed["words"][np.concatenate([ids for ids, _ in framed])]
        state = words + fixed["positions"][positions] + fixed["types"][types]
        state = _norm(state, (fixed["gain"], fixed["shift"]), self._epsilon).requires_grad_()
        for n in range(0, len(self._dense), 6):
            parts = (each.split(lengths) for each in _before_attention(state, self._dense[n : n + 3]))
            attended = torch.cat(list(map(_attend, *parts)))
            norms = self._norms[n // 3 : n // 3 + 2]
            state = _after_attention(state, attended, self._dense[n + 3 : n + 6], norms, self._epsilon)
        return state, torch.from_numpy(np.flatnonzero(positions == 0))

    def pooled(self, first: Tensor) -> Tensor:
        """The first tokens' states, through the encoder's own pooler if it has one."""
        fixed = self.fixed
        return torch.tanh(first @ fixed["head0"] + fixed["head1"]) if "head2" in fixed else first

    @torch.no_grad()
    def load(self, file: Path) -> None:
        stored = {name: torch.tensor(value) for name, value in np.load(file).items()}
        for name, value in self.head.items():
            value.copy_(stored[name])
        for side, matrices in {"down": self.down, "up": self.up}.items():
            for n, matrix in enumerate(matrices):
                matrix.copy_(stored[f"{side}{n}"] * stored[f"{side}{n}.scale"])

    def save(self, file: Path) -> None:
        """In the form that `researcher.models.adapting` reads."""
        found = {name: value.detach().cpu().numpy() for name, value in self.head.items()}
        for side, matrices in {"down": self.down, "up": self.up}.items():
            for n, matrix in enumerate(each.detach().cpu().numpy() for each in matrices):
                scale = np.abs(matrix).max(axis=int(side == "up"), keepdims=True) / 127 + 1e-12
                found |= {f"{side}{n}": np.round(matrix / scale).astype(np.int8), f"{side}{n}.scale": scale}
        np.savez(file, **found)


class PaddedNetwork(Network):
    """On a GPU it runs a whole batch at a time, in half floats."""

    def __init__(self, base: Base, rank: int) -> None:
        super().__init__(base, rank)
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self.fixed = {name: value.to(self.device) for name, value in self.fixed.items()}
        self._frozen = [(each[0] * each[2]).to(self.device) for each in self._dense]

    def padded(self, framed: Sequence[Framed]) -> Tensor:
        if self.device == "cpu":
            states = self.states(framed)[0].split([len(ids) for ids, _ in framed])
            return nn.utils.rnn.pad_sequence(states, batch_first=True)
        fixed, ids = (
            self.fixed,
            np.zeros((len(framed), -(-max(len(x) for x, _ in framed) // 16) * 16), np.int64),
        )
        for row, (own, _) in zip(ids, framed, strict=True):
            row[: len(own)] = own
        lengths, seconds = torch.tensor([(len(x), second) for x, second in framed], device=self.device).T
        positions = torch.arange(ids.shape[1], device=self.device)
        types = (positions >= seconds[:, None]) * self._second_type
        state = fixed["words"][torch.from_numpy(ids).to(self.device)] + fixed["positions"][positions]
        state = _norm(state + fixed["types"][types], (fixed["gain"], fixed["shift"]), self._epsilon)
        with torch.autocast(self.device, torch.bfloat16):
            for layer in range(len(self._frozen) // 6):
                state = self._layer(layer, state, (positions < lengths[:, None])[:, None, None])
        return state.float()

    def _layer(self, layer: int, state: Tensor, mask: Tensor) -> Tensor:
        def dense(n: int, rows: Tensor) -> Tensor:
            n += 6 * layer
            return functional.linear(
                rows, (self._frozen[n] + self.down[n] @ self.up[n]).T, self.fixed[f"b{n}"]
            )

        def added(n: int, rows: Tensor) -> Tensor:
            norm = self.fixed[f"gain{2 * layer + n}"], self.fixed[f"shift{2 * layer + n}"]
            return _norm(state + functional.dropout(rows, _DROPOUT), norm, self._epsilon)

        queries, keys, values = (dense(n, state).unflatten(2, (_HEADS, -1)).transpose(1, 2) for n in range(3))
        attended = functional.scaled_dot_product_attention(queries, keys, values, mask)
        state = added(0, dense(3, attended.transpose(1, 2).flatten(2)))
        return added(1, dense(5, functional.gelu(dense(4, state))))


def descend(
    network: Network,
    batches: Sequence[Any],
    rate: float,
    loss: Callable[[Any], Tensor],
    file: Path,
    every: int = _REPORT,
) -> None:
    """The rate rises for the first twentieth of the steps, and then falls to nothing."""
    if file.exists():
        network.load(file)
    steps, losses = len(batches), []
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda n: min(20 * (n + 1) / steps, 1 - n / steps)
    )
    for step, batch in enumerate(batches, 1):
        optimiser.zero_grad()
        (lost := loss(batch)).backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        losses.append(lost.item())
        if step % every == 0 or step == steps:
            print(f"{time.strftime('%X')} step {step} of {steps}: {np.mean(losses[-every:]):.3f}", flush=True)
            network.save(file)
