"""The encoders that run in process, and where their built files are kept."""

import shlex
from dataclasses import dataclass
from pathlib import Path

from researcher.core.errors import UsageError

_FORMAT = "1"


@dataclass(frozen=True, slots=True)
class EncoderModel:
    repository: str
    revision: str  # pinned, so that vectors made on different days compare
    purpose: str
    max_tokens: int
    download_megabytes: int

    @property
    def name(self) -> str:
        return self.repository.partition("/")[2]

    def folder(self, cache: Path, *, gpu: bool = False) -> Path:
        return cache / "models" / _FORMAT / f"{self.name}-{'fp32' if gpu else 'int8'}"


EMBEDDER = EncoderModel(
    "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", "embedder", 256, 91
)
MULTILINGUAL_EMBEDDER = EncoderModel(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    "multilingual embedder",
    256,
    480,
)
RERANKER = EncoderModel(
    "cross-encoder/ms-marco-MiniLM-L6-v2", "233902d25c440f23af6f7d6e94d2946bac0bee0a", "reranker", 512, 91
)
ENTAILER = EncoderModel(
    "cross-encoder/nli-MiniLM2-L6-H768", "b95119ce93d3e065de6214e38cd4a97b0f2f2c6d", "claim checker", 512, 330
)

READER = EncoderModel(
    "deepset/tinyroberta-squad2", "12b287c9df677e28b07f0a023850dba68c997dbf", "reader", 512, 327
)
PICKER = RERANKER  # what the model that picks cells is tuned from
EMBEDDERS = {model.name: model for model in (EMBEDDER, MULTILINGUAL_EMBEDDER)}
_SPELLINGS = {"multilingual": MULTILINGUAL_EMBEDDER.name} | {
    spelling.lower(): model.name
    for model in EMBEDDERS.values()
    for spelling in (model.name, model.repository)
}


def embedder_name(setting: str | None) -> str:
    """The one spelling that a collection records. A name that isn't in `EMBEDDERS` is an Ollama model."""
    if setting is None:
        return EMBEDDER.name
    return _SPELLINGS.get(setting.lower(), setting.removesuffix(":latest"))


def agreed_embedder(setting: str | None, collection: str, recorded: str | None) -> str:
    """A collection keeps the embedder that made it, unless the settings ask for another."""
    wanted = embedder_name(setting)
    if setting and recorded and recorded != wanted:
        raise UsageError(
            f"the collection {collection} was embedded with {recorded}, but RAG_EMBED_MODEL is {wanted}. "
            f"Unset it, or run `index -c {shlex.quote(collection)} --rebuild`."
        )
    return recorded or wanted
