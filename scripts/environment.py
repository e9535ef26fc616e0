"""The private environment, .venv, that the set-up scripts create on first use."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FOLDER = ROOT / ".venv"
PYTHON = FOLDER / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def prepare(extra=""):
    """Install faultda, with an optional extra, if need be; give the environment's Python."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("faultda needs Python 3.11 or later.")
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = FOLDER / f"installed-{extra or 'base'}"
    if stamp.exists() and stamp.read_text() == wanted:
        return str(PYTHON)
    print(f"Installing faultda into {FOLDER} ...", file=sys.stderr)
    venv.create(FOLDER, with_pip=True, symlinks=os.name != "nt")
    install = [
        PYTHON,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--editable",
        f".[{extra}]" if extra else ".",
    ]
    if subprocess.call(install, cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed; pip's message is above.")
    stamp.write_text(wanted)
    return str(PYTHON)


def hand_over(*command):
    """Become the command, so that Ctrl-C and the exit status are its own."""
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)
