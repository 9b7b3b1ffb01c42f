"""Turn off the libraries' own telemetry and tracing, which would go round the door."""

import os
import sys

_SWITCHES = {
    "ORT_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_XET": "1",  # a second downloader, with its own ideas of proxies and certificates
    "OTEL_SDK_DISABLED": "true",
}
# Removed, not set to false: one spelling overrides another, and a leftover old one raises.
_TRACING = tuple(
    f"{maker}_{name}" for maker in ("LANGCHAIN", "LANGSMITH") for name in ("TRACING", "HANDLER", "OTEL")
)


def silence_libraries() -> None:
    """Call before they are imported, since most read the environment once."""
    os.environ.update(_SWITCHES)
    for name in [name for name in os.environ if name.startswith(_TRACING)]:
        del os.environ[name]
    # A program that uses the Python API may have imported it first, and it remembers what it read.
    if langsmith := sys.modules.get("langsmith"):
        langsmith.configure(enabled=False)
