"""The private environment, .venv, that the set-up scripts create on first use."""

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def prepare(extra="", packages=(), folder=".venv"):
    """Install faultda, with an extra and other packages, if need be; give that Python."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("faultda needs Python 3.11 or later.")
    folder = ROOT / folder
    python = str(folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = folder / f"installed-{extra or 'base'}"
    if stamp.exists() and stamp.read_text() == wanted:
        return python
    print(f"Installing faultda into {folder} ...", file=sys.stderr)
    venv.create(folder, with_pip=True, symlinks=os.name != "nt")
    project = f".[{extra}]" if extra else "."
    install = [python, "-m", "pip", "install", "--quiet", "--editable", project, *packages]
    if call(install, cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed; pip's message is above.")
    stamp.write_text(wanted)
    return python


def call(command, **options):
    """Ctrl-C reaches the command too, so it is left to stop by itself, and is not killed."""
    previous = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        return subprocess.call(command, **options)
    finally:
        signal.signal(signal.SIGINT, previous)


def hand_over(*command):
    """Become the command, so that Ctrl-C and the exit status are its own."""
    if os.name == "nt":
        sys.exit(call(command))
    os.execv(command[0], command)
