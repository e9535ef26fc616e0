import subprocess
import sys

from rigs import save


def faultda(*arguments):
    """The command line, in a process that cannot import PyTorch."""
    code = "import sys; sys.modules['torch'] = None; from faultda.cli import main; main()"
    return subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True)


def test_cnn_is_listed():
    assert "adaptation: none" in faultda("methods").stdout


def test_a_config_that_names_it_gets_the_install_command_before_any_work(rig, tmp_path):
    rig["methods"]["Deep"] = {"method": "cnn"}
    refusal = faultda("run", save(rig))
    assert refusal.returncode == 2
    [message] = refusal.stderr.splitlines()
    assert 'Deep: cnn needs PyTorch. Install it with: pip install "faultda[deep]"' in message
    assert not (tmp_path / "results").exists()
