import os
import subprocess
import sys
import zipfile
from pathlib import Path

from rigs import COMMAND, ROOT

from faultda.cli.common import METRIC_NAMES
from faultda.protocols.metrics import METRICS


def test_the_wheel_holds_the_configs_catalogs_and_template():
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", Path.cwd()]
    subprocess.run(build, cwd=ROOT, check=True)
    with zipfile.ZipFile(next(Path.cwd().glob("*.whl"))) as wheel:
        wheel.extractall("site")
    environment = os.environ | {"PYTHONPATH": str(Path("site").absolute())}

    def faultda(*arguments):
        return subprocess.run(
            [*COMMAND, *arguments], env=environment, capture_output=True, text=True
        )

    ran = faultda("run", "demo", "--trials", "1", "--tasks", "A->B", "--methods", "TCA")
    assert "SIMULATED" in ran.stdout
    assert "report.html" in faultda("report", "results").stdout
    assert "97.mat" in faultda("run", "cwru_imbalanced", "--data-dir", "none").stderr
    where = "from faultda.config.experiment import SHIPPED; print(SHIPPED)"
    shipped = subprocess.check_output([sys.executable, "-c", where], env=environment, text=True)
    assert Path(shipped.strip()).samefile("site/faultda/configs")


def test_help_imports_no_numerical_library():
    check = "import sys, faultda.cli; print({'numpy', 'pydantic', 'yaml'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "set()\n"


def test_tables_and_models_do_not_wait_for_scikit_learn():
    check = "import sys, faultda.report.table, faultda.model; print('sklearn' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "False\n"


def test_the_command_line_offers_every_metric():
    assert tuple(METRICS) == METRIC_NAMES
