import subprocess
import sys

from rigs import save

# Not `sys.modules["torch"] = None`, which SciPy would take for the module.
WITHOUT_TORCH = """
from importlib.machinery import PathFinder
find = PathFinder.find_spec
PathFinder.find_spec = lambda name, *where: None if name == "torch" else find(name, *where)
from faultda.cli import main
main()
"""


def faultda(*arguments):
    command = [sys.executable, "-c", WITHOUT_TORCH, *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_cnn_is_listed():
    assert "adaptation: none" in faultda("methods").stdout


def test_a_config_that_names_it_gets_the_install_command_before_any_work(rig, tmp_path):
    rig["methods"]["Deep"] = {"method": "cnn"}
    refusal = faultda("run", save(rig))
    assert refusal.returncode == 2
    [message] = refusal.stderr.splitlines()
    assert 'Deep: cnn needs PyTorch. Install it with: pip install "faultda[deep]"' in message
    assert not (tmp_path / "results").exists()
