"""A folder may come from anyone, so its settings reach outside or run code only once the user trusts them."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import platformdirs

_GUARDED = (
    "allow_page_hosts allow_remote_model cache database_url databases mcp_servers ollama_host openai_key "
    "openai_url plugins public_terms searxng_url tavily_api_key tavily_api_url token"
)


def guarded(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: values[name] for name in _GUARDED.split() if name in values}


def untrusted_names(folder: Path, values: Mapping[str, Any]) -> list[str]:
    names = list(guarded(values))
    return names if names and not _mark(folder, values).exists() else []


def grant(folder: Path, values: Mapping[str, Any]) -> None:
    mark = _mark(folder, values)
    mark.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    mark.touch()


def revoke(folder: Path, values: Mapping[str, Any]) -> None:
    _mark(folder, values).unlink(missing_ok=True)


def _mark(folder: Path, values: Mapping[str, Any]) -> Path:
    """Named by the guarded values, so that changing one withdraws the trust."""
    content = json.dumps([str(folder), guarded(values)], sort_keys=True, default=str)
    digest = hashlib.sha256(content.encode()).hexdigest()
    return platformdirs.user_config_path("researcher") / "trusted" / "1" / digest
