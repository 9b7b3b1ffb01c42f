"""Have LibreOffice, where it is installed, convert the formats that no light library reads."""

import io
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from researcher.core.errors import UnreadableFile
from researcher.ingest import limits
from researcher.ingest.locked import LOCKED, is_a_locked_opendocument

_USUAL_PLACES = {
    "darwin": "/Applications/LibreOffice.app/Contents/MacOS/soffice",
    "win32": r"C:\Program Files\LibreOffice\program\soffice.exe",
}
# Its switch for links lets a slide's pictures through, so it is left only the schemes that need no network.
_SCHEMES = {
    "file": "File",
    "vnd.sun.star.expand": "Expand",
    "vnd.sun.star.pkg": "Package",
    "vnd.sun.star.zip": "Package",
    "vnd.sun.star.tdoc": "TransientDocuments",
    "vnd.sun.star.hier": "Hierarchy",
}
_PROVIDERS = "".join(
    f"""<node oor:name="{scheme}" oor:op="replace">
    <prop oor:name="ServiceName"><value>com.sun.star.ucb.{provider}ContentProvider</value></prop>
    <prop oor:name="URLTemplate"><value>{scheme}</value></prop>
    <prop oor:name="Arguments"><value/></prop></node>"""
    for scheme, provider in _SCHEMES.items()
)
_PROFILE = f"""<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="DisableMacrosExecution"><value>true</value></prop>
<prop oor:name="DisableActiveContent"><value>true</value></prop>
<prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop>
</item>
<item oor:path="/org.openoffice.ucb.Configuration/ContentProviders/Local/SecondaryKeys">
<node oor:name="Office" oor:op="replace"><node oor:name="ProviderData">{_PROVIDERS}</node></node>
</item></oor:items>"""


def program() -> str | None:
    names = filter(None, ["soffice", "libreoffice", _USUAL_PLACES.get(sys.platform)])
    return next(filter(None, map(shutil.which, names)), None)


def converted(data: bytes, suffix: str, new: str) -> bytes:
    if _is_locked(data, suffix):
        raise UnreadableFile(LOCKED)
    if not (soffice := program()):
        raise UnreadableFile(f"reading its format takes LibreOffice. Install that, or save it as {new}.")
    # With a profile of its own, it neither joins a LibreOffice that is open nor takes the user's settings.
    with tempfile.TemporaryDirectory(prefix="researcher-", ignore_cleanup_errors=True) as scratch:
        profile, source = Path(scratch, "profile"), Path(scratch, f"file{suffix}")
        (profile / "user").mkdir(parents=True)
        (profile / "user" / "registrymodifications.xcu").write_text(_PROFILE)
        source.write_bytes(data)
        options = [f"-env:UserInstallation={profile.as_uri()}", "--headless", "--norestore"]
        seconds = limits.CONVERSION_SECONDS * (1 + len(data) / limits.MEGABYTE)
        try:
            _run([soffice, *options, "--convert-to", new[1:], "--outdir", scratch, str(source)], seconds)
        except subprocess.TimeoutExpired:
            raise UnreadableFile(f"LibreOffice took over {seconds:.0f} s on it. Save it as {new}.") from None
        if not (result := source.with_suffix(new)).exists():
            raise UnreadableFile(
                "LibreOffice could not open it: it is damaged or locked, or Writer, Calc or Impress "
                f"is not installed. Save it as {new}."
            )
        limits.check_bytes(result.stat().st_size, limits.FILE_BYTES, "data")
        return result.read_bytes()


def _is_locked(data: bytes, suffix: str) -> bool:
    from olefile import OleFileIO, isOleFile

    if suffix == ".odp":
        return is_a_locked_opendocument(limits.open_archive(data))
    if not isOleFile(data=data):
        return False
    with OleFileIO(io.BytesIO(data)) as file:
        if suffix == ".doc":
            return bool(file.openstream("WordDocument").read(12)[11] & 1)
        return bool(file.exists("EncryptedSummary"))


def _run(command: list[str], seconds: float) -> None:
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
    ) as process:
        try:
            process.wait(seconds)
        finally:
            if process.returncode is None:
                _end(process.pid)


def _end(launcher: int) -> None:
    """With the process that it started, which does the work."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(launcher)], capture_output=True, check=False)
    else:
        with suppress(ProcessLookupError):
            os.killpg(launcher, signal.SIGKILL)
