"""Judge lines that the English models can't read: by their letters, and by a multilingual embedder if any."""

from collections.abc import Sequence
from dataclasses import dataclass

from researcher.language.words import is_unspaced, words
from researcher.models.encoder import Encoder
from researcher.models.line_model import Judgement

_SCALE = 10  # which puts a cosine or a share in the range of a line model's log-odds
_RUN = 4  # letters: a word's runs outlast its endings and its compounds


@dataclass(frozen=True, slots=True)
class Matcher:
    """In a line model's place. It marks no words, and says neither yes nor no."""

    embedder: Encoder | None
    with_heading: bool = False

    def judge(self, readings: Sequence[tuple[str, Sequence[str]]]) -> list[list[Judgement | None]]:
        pairs = [
            (question, f"{texts[0]} {line}" if self.with_heading else line)
            for question, texts in readings
            for line in texts[1:]
        ]
        shares = [
            len(_runs(question) & _runs(line)) / max(1, len(_runs(question))) for question, line in pairs
        ]
        scores = shares
        if self.embedder and pairs:
            vectors = self.embedder.embed_passages([line for _, line in pairs])
            scores = [
                float(x @ self.embedder.embed_query(q)) for x, (q, _) in zip(vectors, pairs, strict=True)
            ]
        judged = (
            Judgement(_SCALE * (score - 0.5), -1, -_SCALE, 0, 0, (0, 0), 1, margin=_SCALE * share)
            for score, share in zip(scores, shares, strict=True)
        )
        return [[None, *(next(judged) for _ in texts[1:])] for _, texts in readings]


def _runs(text: str) -> set[str]:
    padded = (word if is_unspaced(word) else f" {word} " for word in words(text))
    sized = ((word, 1 if is_unspaced(word) else _RUN) for word in padded)
    return {word[n : n + size] for word, size in sized for n in range(max(1, len(word) - size + 1))}
