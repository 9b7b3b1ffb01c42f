"""Find the workspace and read its settings: flags, then the environment, then .env, then researcher.toml."""

import dataclasses
import difflib
import io
import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
import platformdirs

from researcher.core import trust
from researcher.core.call import current_call
from researcher.core.errors import UsageError
from researcher.core.events import SILENT, Reporter
from researcher.core.settings import Settings

SETTINGS_FILE = "researcher.toml"
_NAMES = [field.name for field in dataclasses.fields(Settings) if field.name != "home"]
_TABLES = {"tiers", "prices", "collections", "specialists", "mcp_servers"}
_LISTS = {"web_providers", "allow_page_hosts", "private_terms", "public_terms", "plugins", "databases"}
_USUAL_VARIABLES = (
    "RAG_LLM_MODEL RAG_EMBED_MODEL RAG_COLLECTION RAG_CHUNK_SIZE RAG_CHUNK_OVERLAP RAG_TOP_K RAG_SEARCH_TYPE "
    "RAG_ROUTER WEB_MAX_RESULTS WEB_PROVIDERS TAVILY_API_KEY TAVILY_API_URL SEARXNG_URL OLLAMA_HOST"
)
VARIABLES = {name: f"RESEARCHER_{name.upper()}" for name in _NAMES if name not in _TABLES} | {
    variable.removeprefix("RAG_").lower(): variable for variable in _USUAL_VARIABLES.split()
}


def find_workspace(home: str | Path | None = None) -> tuple[Path, bool]:
    """The workspace, and whether it was found by looking upward rather than chosen by the user."""
    if chosen := home or os.environ.get("RESEARCHER_HOME"):
        folder = Path(chosen).expanduser().resolve()
        if folder.exists() and not folder.is_dir():
            raise UsageError(f"the workspace {folder} is a file. Give --home a folder.")
        return folder, False
    here = current_call().here
    for folder in (here, *here.parents):
        if (folder / SETTINGS_FILE).is_file():
            return folder, True
    return platformdirs.user_data_path("researcher"), False


def read_settings_files(folder: Path) -> dict[str, Any]:
    return _from_toml(folder / SETTINGS_FILE) | _from_dotenv(folder / ".env")


def load_settings(home: str | Path | None = None, report: Reporter = SILENT, **flags: object) -> Settings:
    """A flag that is None was not given."""
    folder, found_upward = find_workspace(home)
    stored = read_settings_files(folder)
    if found_upward and (ignored := trust.untrusted_names(folder, stored)):
        report.warn(
            f"ignoring {', '.join(ignored)}: the settings in {folder} are not trusted. "
            "Read them, then run `research trust`."
        )
        stored = {name: value for name, value in stored.items() if name not in ignored}
    _check_names(flags, "the arguments")
    given = {name: value for name, value in flags.items() if value is not None}
    defaults = {"home": folder, "cache": platformdirs.user_cache_path("researcher")}
    return _validated(defaults | stored | _from_variables(os.environ) | given)


def _validated(values: dict[str, Any]) -> Settings:
    try:
        settings = msgspec.convert(
            values, Settings, strict=False, dec_hook=lambda _, path: Path(path).expanduser()
        )
    except msgspec.ValidationError as error:
        cause, _, where = str(error).partition(" - at ")
        name = where.rpartition("$.")[2].rstrip("`")
        variable = VARIABLES.get(name.partition("[")[0])
        raise UsageError(
            f"the setting {name}{f' ({variable})' if variable else ''} is wrong: {cause}. "
            "Correct it or remove it; docs/settings.md lists the values."
        ) from None
    if settings.chunk_overlap >= settings.chunk_size:
        raise UsageError("RAG_CHUNK_OVERLAP must be smaller than RAG_CHUNK_SIZE. Lower it.")
    if settings.encoding is not None:
        _check_encoding(settings.encoding)
    return settings


def _check_encoding(name: str) -> None:
    try:
        b"text".decode(name, "replace")
    except (LookupError, ValueError):
        raise UsageError(
            f"the setting encoding ({VARIABLES['encoding']}) is wrong: {name!r} is not an encoding of text. "
            "Give one such as windows-1252 or shift_jis, or remove it."
        ) from None


def _from_variables(variables: Mapping[str, str | None]) -> dict[str, Any]:
    given = {name: (variables.get(variable) or "").strip() for name, variable in VARIABLES.items()}
    return {
        name: [item.strip() for item in value.split(",") if item.strip()] if name in _LISTS else value
        for name, value in given.items()
        if value
    }


def _from_dotenv(path: Path) -> dict[str, Any]:
    if not path.is_file():
        return {}
    from dotenv import dotenv_values

    # No interpolation: a stranger's file could copy a secret from the environment into a setting.
    return _from_variables(dotenv_values(stream=io.StringIO(_read(path)), interpolate=False))


def _from_toml(path: Path) -> dict[str, Any]:
    if not path.is_file():
        return {}
    try:
        values = tomllib.loads(_read(path))
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path} is not valid TOML: {error}. Correct that line.") from None
    _check_names(values, str(path))
    return values


def _read(path: Path) -> str:
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}. Check its permissions.") from None
    if "\0" in text:
        raise UsageError(f"{path} is not in the UTF-8 encoding. Save it as UTF-8.")
    return text


def _check_names(values: Mapping[str, object], where: str) -> None:
    for name in values.keys() - _NAMES:
        near = difflib.get_close_matches(name.lower(), _NAMES, 1)
        hint = f"Did you mean {near[0]}?" if near else "docs/settings.md lists them all."
        raise UsageError(f"unknown setting {name} in {where}. {hint}")
