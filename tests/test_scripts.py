import os
import subprocess
import sys

import pytest
from rigs import ROOT

CHILD = """
import os, signal, sys, time
os.kill(os.getppid(), signal.SIGINT)
time.sleep(0.6)
sys.exit(7)
"""


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_on_ctrl_c_a_set_up_script_lets_its_child_finish():
    script = (
        "import signal, sys, environment\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "environment.os = type('Windows', (), {'name': 'nt'})\n"
        f"environment.hand_over(sys.executable, '-c', {CHILD!r})"
    )
    assert subprocess.call([sys.executable, "-c", script], cwd=ROOT / "scripts") == 7
