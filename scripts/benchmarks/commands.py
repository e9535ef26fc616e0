"""Whole commands as a user waits for them, on the real CWRU recordings."""

from tempfile import TemporaryDirectory

from benchmarks.common import command_seconds
from faultda.config import load_config


def measure():
    names = [row.name for row in load_config("cwru_imbalanced").experiments[0].rows]
    no_networks = ",".join(name for name in names if name not in ("DAFD", "DANN"))
    with TemporaryDirectory() as folder:

        def run(name, *options, repeats=1):
            arguments = "run", "cwru_imbalanced", "--out", folder, "--name", name, *options
            return command_seconds(*arguments, repeats=repeats)

        alone, whole = run("mrmi", "--methods", "MRMI"), run("all")
        timings = [
            ("`faultda --help`", command_seconds("--help", repeats=3), 0.2),
            ("`run demo`", command_seconds("run", "demo", "--out", folder), 20),
            ("`run cwru_imbalanced`, MRMI alone", alone, 40),
            ("The same, all but the networks", run("most", "--methods", no_networks), 120),
            ("The same, every method", whole, 600),
            ("Its rerun", run("all", repeats=3), 1.5),
            ("Its `table`", command_seconds("table", f"{folder}/all", repeats=3), 1.5),
            ("Its `report`", command_seconds("report", f"{folder}/all"), 20),
        ]
        speedups = {
            "MRMI alone": run("mrmi on one", "--methods", "MRMI", "--jobs", 1) / alone,
            "Every method": run("all on one", "--jobs", 1) / whole,
        }
    for name, seconds, target in timings:
        missed = " (missed)" * (seconds > target)
        yield {"Command": name, "Measured": f"{seconds:.2f} s", "Target": f"{target} s{missed}"}
    for name, speedup in speedups.items():
        yield {
            "Command": f"{name}: every core against `--jobs 1`",
            "Measured": f"{speedup:.2f}×",
            "Target": "1.8×" + " (missed)" * (speedup < 1.8),
        }
