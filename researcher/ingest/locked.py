"""Files that need a password."""

import zipfile

LOCKED = "it is locked with a password. Save a copy with no password."


def is_a_locked_opendocument(archive: zipfile.ZipFile) -> bool:
    return b"encryption-data" in archive.read("META-INF/manifest.xml")
