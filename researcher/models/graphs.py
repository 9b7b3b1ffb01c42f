"""Which file of a built encoder is run. It is cheap to import, since every start asks."""

import atexit
import os
import shutil
import tempfile
import zlib
from pathlib import Path

from researcher.core.errors import ModelError
from researcher.models.encoder import GRAPH_FILE

_MAKING = 2  # raise it when `adapt` makes them differently


def adapted(folder: Path, adapter: Path | None) -> str:
    """The graph in `folder` that is run, with any adapter merged in. It is made on first use."""
    name = f"{adapter.stem}-{zlib.crc32(adapter.read_bytes()):08x}" if adapter else "plain"
    target = folder / f"{name}-{_MAKING}.onnx"
    if not target.exists():
        from researcher.models.adapting import adapt

        if not os.access(folder, os.W_OK):  # a cache that is shared, or built into an image
            target = Path(tempfile.mkdtemp(), target.name)
            atexit.register(shutil.rmtree, target.parent, ignore_errors=True)
        try:
            adapt(folder / GRAPH_FILE, adapter, target)
        except OSError as error:
            raise ModelError(f"cannot write to {folder}: {error}. Free some space there.") from None
        except Exception as error:  # onnx has no base class for its errors
            raise ModelError(
                f"the model in {folder} is damaged. Delete that folder, then run `research doctor --fetch`."
            ) from error
    return str(target.absolute())
