"""A recording in a zip archive."""

import zipfile
from pathlib import Path, PurePosixPath

from faultda.core.errors import InputError, listing
from faultda.core.limits import check_size
from faultda.data.columns import Contents
from faultda.data.delimited import read_delimited
from faultda.data.readers import TEXT_SUFFIXES


def read(path: Path) -> Contents:
    with zipfile.ZipFile(path) as archive:
        members = [
            member
            for member in archive.infolist()
            if (name := PurePosixPath(member.filename)).suffix.lower() in TEXT_SUFFIXES
            and not name.name.lower().startswith((".", "readme"))
        ]
        if len(members) != 1:
            found = listing(archive.namelist(), 8) or "nothing"
            raise InputError(f"a zip must hold one .csv or .txt recording, but it holds {found}.")
        check_size(members[0].file_size)
        return read_delimited(archive.read(members[0]))
