"""Download an encoder's published weights, and build them for onnxruntime."""

import logging
import shutil
import tempfile
from pathlib import Path
from typing import Any

from researcher.core.call import current_call
from researcher.core.errors import ModelError, Refused
from researcher.core.events import Progress, Reporter
from researcher.models.catalogue import EncoderModel
from researcher.models.encoder import GRAPH_FILE, TOKENIZER_FILE, gpu_providers
from researcher.net.door import Door
from researcher.net.faults import Fault, as_faults
from researcher.net.proxies import proxy_for

_MEGABYTE = 10**6


def fetch(model: EncoderModel, folder: Path, door: Door, report: Reporter) -> None:
    """`folder` appears whole or not at all."""
    try:
        door.permit("download", "huggingface.co", model.repository)
    except Refused:
        raise ModelError(
            f"the {model.purpose} is not on this machine yet, and --offline forbids fetching it. "
            "Run `research doctor --fetch` once, while online."
        ) from None
    report.note(f"Fetching the {model.purpose}, {model.name} ({model.download_megabytes} MB, once only).")
    from filelock import FileLock

    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"), tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            if not folder.exists():
                _build(model, Path(scratch)).rename(folder)
    except OSError as error:
        raise ModelError(f"cannot write the {model.purpose} to {folder}: {error}. Free some space.") from None


def _build(model: EncoderModel, scratch: Path) -> Path:
    from researcher.models import bert

    built = scratch / "built"
    built.mkdir()
    config, tokenizer, weights = (
        download(model, name, scratch) for name in ("config.json", TOKENIZER_FILE, "model.safetensors")
    )
    shutil.copyfile(tokenizer, built / TOKENIZER_FILE)
    bert.build(weights, config, built / GRAPH_FILE, int8=not gpu_providers())
    return built


def _progress_of(model: EncoderModel) -> Any:
    """The hub reports to a progress bar. This one tells the caller, in megabytes."""
    from tqdm import tqdm

    call, bars = current_call(), []

    class Told(tqdm):  # type: ignore[misc]
        n: int

        def __init__(self, *, total: int | None = None, initial: int = 0, **_: object) -> None:
            super().__init__(total=total, initial=initial, disable=True)
            bars.append(self)

        def update(self, n: int = 1) -> None:
            before, self.n = self.n, self.n + n
            if self is bars[0] and self.total and self.n // _MEGABYTE > before // _MEGABYTE:
                call.check()
                done, total = self.n // _MEGABYTE, self.total // _MEGABYTE
                call.report.emit(Progress(f"Fetching the {model.purpose} (MB)", done, total))

    return Told


def download(model: EncoderModel, name: str, scratch: Path) -> Path:
    from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache
    from huggingface_hub.utils.tqdm import disable_progress_bars

    if isinstance(cached := try_to_load_from_cache(model.repository, name, revision=model.revision), str):
        return Path(cached)
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    disable_progress_bars()
    try:
        with as_faults(proxy_for(constants.ENDPOINT)):
            return Path(
                hf_hub_download(
                    model.repository,
                    name,
                    revision=model.revision,
                    local_dir=scratch,
                    token=False,
                    tqdm_class=_progress_of(model),
                )
            )
    except Fault as fault:
        cause = f"which {fault}" if fault.kind != "unreadable" else f"with {type(fault.__cause__).__name__}"
        raise ModelError(
            f"cannot fetch the {model.purpose} from huggingface.co, {cause}. "
            f"{fault.fix or 'Connect to the internet.'} Then run `research doctor --fetch`."
        ) from fault
