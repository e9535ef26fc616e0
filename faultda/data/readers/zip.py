"""A text recording in a zip archive."""

import zipfile
from pathlib import Path, PurePosixPath

from faultda.core.errors import InputError, listing
from faultda.core.limits import check_size
from faultda.data.columns import Contents
from faultda.data.delimited.table import read_table
from faultda.data.readers import may_be_recording
from faultda.data.readers.text import as_text

_TEXT_SUFFIXES = (".csv", ".txt", ".tsv", ".dat", ".asc", ".lvm")


def read(path: Path) -> Contents:
    with zipfile.ZipFile(path) as archive:
        files = [member for member in archive.infolist() if not member.is_dir()]
        members = [m for m in files if may_be_recording(PurePosixPath(m.filename))]
        members = [m for m in members if m.filename.lower().endswith(_TEXT_SUFFIXES)] or members
        if len(members) != 1:
            found = listing(archive.namelist(), 8) or "nothing"
            raise InputError(f"a zip must hold one text recording, but it holds {found}.")
        check_size(members[0].file_size)
        with archive.open(members[0]) as file, as_text(file) as text:
            if members[0].filename.lower().endswith(".lvm"):
                from faultda.data.readers.lvm import read_measurement

                return read_measurement(text)
            return read_table(text)
