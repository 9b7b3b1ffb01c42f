"""Teach an encoder which line answers, if any, with which words, and whether it says yes or no."""

import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from training.network import Base, Network, descend

Row = dict[str, Any]
# As in researcher.models.line_model, which the environment that has torch need not have.
ANSWERS, START, END, BRIDGES, QUALIFIES, YES, NO = range(7)
_MOST_TOKENS, _MOST_QUESTION_TOKENS = 400, 100
_BATCH = 8  # questions
_CROPS = (40, 60, 60, 90, 200)  # tokens of a passage: short stretches teach as much, in less time
_WITHOUT_ANSWER = 0.08  # the share of questions whose right line is withheld
_VERDICTS = {"yes": 1, "no": 2}


class LineTuning:
    """With `close_up`, a text is one line in its context. Without, it is a whole passage."""

    def __init__(self, data: Row, base: Base, rank: int, *, close_up: bool) -> None:
        self._data, self._base, self._close_up = data, base, close_up
        self._group = 3 if close_up else 4  # texts a question
        self._rarity = -np.log((np.bincount(base.stored["ids"]) + 1) / len(base.stored["lengths"])).clip(
            max=0
        )
        self.network = network = Network(base, rank)
        fixed, width = network.fixed, len(network.fixed["gain"])
        token, whole, bias = torch.zeros(width, 7), torch.zeros(width, 7), torch.zeros(7)
        if "head2" in fixed:  # it begins by ranking as it did
            whole[:, ANSWERS] = fixed["head2"][:, 0] / 2
        else:  # or by its spans, against the first token's "no answer"
            token[:, [START, END]] = fixed["head0"]
            token[:, ANSWERS] = token[:, START] / 2
            whole[:, ANSWERS] = -token[:, START] / 2
        bias[[ANSWERS, BRIDGES, QUALIFIES]] = torch.tensor([-3.0 * ("head2" in fixed), -2, -10])
        for name, value in {"token": token, "whole": whole, "bias": bias}.items():
            network.head[name] = nn.Parameter(value)

    def tune(self, questions: Sequence[Row], rate: float, file: Path) -> None:
        batches = [questions[start : start + _BATCH] for start in range(0, len(questions), _BATCH)]
        descend(self.network, batches, rate, lambda each: self._loss(self._batch(each)), file)

    def _candidates(self, question: Row) -> list[Row]:
        """A right one, the near misses, and wrong ones. The nearer one is, the likelier it is drawn."""
        lines = self._data["lines"]
        ranked = self._alike(question) if self._close_up else question["passages"]
        right, given = (
            [n if self._close_up else lines[n]["passage"] for n in each]
            for each in (question["right"], question["near"] + question["qualifying"])
        )
        drawn = sorted(ranked, key=lambda n: (ranked.index(n) + 1) * random.expovariate(1) ** 0.6)
        wrong = [n for n in dict.fromkeys(given[:2] + drawn) if n not in right]
        kept = (
            random.sample(right, min(1, len(right))) if random.random() > _WITHOUT_ANSWER or not wrong else []
        )
        chosen = [*kept, *wrong][: self._group]
        if self._close_up:
            return [{"texts": lines[n]["texts"], "lines": [-1, -1, n, -1]} for n in chosen]
        return [self._cropped(self._data["passages"][n], question) for n in chosen]

    def _overlap(self, question: Row, text: int) -> float:
        ids = self._base.tokens["ids"]
        return float(self._rarity[np.intersect1d(ids[question["text"]], ids[text])].sum())

    def _alike(self, question: Row) -> list[int]:
        """The lines of the nearest passages and of the right one, by the words that they share with it."""
        lines, passages = self._data["lines"], self._data["passages"]
        near = {*question["passages"][:6], *(lines[n]["passage"] for n in question["right"][:1])}
        own = [n for each in sorted(near) for n in passages[each]["lines"] if n >= 0]
        own = [n for n in own if n not in question["unknown"]]
        return sorted(own, key=lambda n: -self._overlap(question, lines[n]["texts"][2]))[:16]

    def _cropped(self, passage: Row, question: Row) -> Row:
        """Its heading, and a stretch around the line that matters most."""
        texts, lines, ids = passage["texts"], passage["lines"], self._base.tokens["ids"]
        if len(texts) < 2:
            return passage
        marked = question["near"] + question["qualifying"]
        first = last = max(
            range(1, len(texts)),
            key=lambda n: (
                lines[n] in question["right"],
                lines[n] in marked,
                lines[n] >= 0,
                self._overlap(question, texts[n]),
            ),
        )
        room = random.choice(_CROPS) - len(ids[texts[first]])
        while room > 0 and (sides := [n for n in (first - 1, last + 1) if 0 < n < len(texts)]):
            added = random.choice(sides)
            first, last, room = min(first, added), max(last, added), room - len(ids[texts[added]])
        return {
            name: [each[0], *each[first : last + 1]] for name, each in (("texts", texts), ("lines", lines))
        }

    def _batch(self, questions: Sequence[Row]) -> Row:
        """Each line of each text gets a slot, which its tokens are pooled into."""
        tokens, framed, slots = self._base.tokens, [], []
        lines: list[int] = []
        columns: dict[str, list[int]] = defaultdict(list)
        for group, question in enumerate(questions):
            asked = tokens["ids"][question["text"]][-_MOST_QUESTION_TOKENS:]
            for candidate in self._candidates(question):
                parts = [tokens["ids"][text] for text in candidate["texts"]]
                ids, at = self._base.framed(asked, np.concatenate(parts), _MOST_TOKENS)
                framed.append((ids, at))
                own = np.full(len(ids), -1)
                for text, part, line in zip(candidate["texts"], parts, candidate["lines"], strict=True):
                    end = min(at + len(part), len(ids) - 1)
                    if line >= 0 and at < end and line not in question["unknown"]:
                        own[at:end], is_right = len(lines), line in question["right"]
                        span = self._span(text, question["answer"]) if is_right else None
                        start, stop = (
                            (at + span[0], at + span[1]) if span and at + span[1] < end else (-1, -1)
                        )
                        row = {
                            "group": group,
                            "text": len(slots),
                            "right": is_right,
                            "start": start,
                            "end": stop,
                        }
                        row["qualifies"] = line in question["qualifying"]
                        for name, value in row.items():
                            columns[name].append(value)
                        lines.append(line)
                    at += len(part)
                slots.append(own)
        return {name: torch.tensor(values) for name, values in columns.items()} | {
            "framed": framed,
            "slots": torch.tensor(np.concatenate(slots)),
            "lines": lines,
            "bridging": [question["kind"] == "bridge" for question in questions],
            "verdict": torch.tensor([_VERDICTS.get(question["kind"], 0) for question in questions]),
        }

    def _span(self, text: int, answer: str) -> tuple[int, int] | None:
        """Its first and last token. In a labelled row, a cell comes before a column's name."""
        line, tokens = self._data["texts"][text], self._base.tokens
        at = line.find(f": {answer}") + 2 if f": {answer}" in line else line.find(answer)
        inside = np.flatnonzero((tokens["ends"][text] > at) & (tokens["starts"][text] < at + len(answer)))
        return (int(inside[0]), int(inside[-1])) if answer and at >= 0 and len(inside) else None

    def _scores(self, batch: Row) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Of each token; of each line, pooled and then averaged; and where each line's text begins."""
        network, head, count = self.network, self.network.head, len(batch["lines"])
        states, starts = network.states(batch["framed"])
        whole = network.pooled(states[starts]) @ head["whole"] + head["bias"]
        lengths = torch.tensor([len(ids) for ids, _ in batch["framed"]])
        flat = states @ head["token"] + whole.repeat_interleave(lengths, 0)
        slots = batch["slots"] % (count + 1)  # the last takes the rest
        values = torch.cat([flat.clamp(-40, 40).exp(), flat, torch.ones_like(flat[:, :1])], 1)
        sums = values.new_zeros(count + 1, values.shape[1]).index_add(0, slots, values)[:count]
        return flat, sums[:, :7].log(), sums[:, 7:14] / sums[:, 14:], starts[batch["text"]]

    def _loss(self, batch: Row) -> Tensor:
        scores, pooled, means, starts = self._scores(batch)
        group, right, size = batch["group"], batch["right"], len(batch["bridging"])
        bridging, polar = torch.tensor(batch["bridging"])[group], batch["verdict"] > 0

        def per_group(values: Tensor) -> Tensor:
            return values.new_zeros(size).index_add(0, group, values)

        def choice(channel: int, wanted: Tensor) -> Tensor:
            """A question's lines compete with one another, and with "none" at 0."""
            odds = pooled[:, channel].exp()
            chosen = per_group(odds * wanted) + (per_group(wanted.float()) == 0)
            return (1 + per_group(odds)).log() - chosen.log()

        loss = choice(ANSWERS, right) + polar * choice(QUALIFIES, batch["qualifies"])
        share = right / per_group(right.float()).clamp(min=1)[group]
        verdicts = functional.pad(means[:, [YES, NO]], (1, 0))  # against a question of another kind, at 0
        each = functional.cross_entropy(verdicts, batch["verdict"][group], reduction="none")
        each = share * (each + functional.softplus(means[:, BRIDGES] * (1 - 2 * bridging.float())))
        for channel, name in ((START, "start"), (END, "end")):
            null, wanted = scores[starts, channel], scores[starts + batch[name].clamp(min=0), channel]
            total = torch.logaddexp(pooled[:, channel], null)
            each = each + 0.5 * share * (batch[name] >= 0) * (total - wanted)
            if self._close_up:
                each = each + 0.5 / self._group * ~right * (total - null)
        return (loss.sum() + each.sum()) / size
