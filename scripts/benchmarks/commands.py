"""Whole commands as a user waits for them, on the real CWRU recordings, beside the last release."""

from tempfile import TemporaryDirectory

from benchmarks.common import ROOT, command_seconds, released


def timings(code):
    with TemporaryDirectory() as out:

        def seconds(*arguments, repeats=1):
            return command_seconds(*arguments, repeats=repeats, code=code)

        whole = "run", "cwru_imbalanced", "--out", out
        return {
            "`faultda --help`": seconds("--help", repeats=3),
            "`run cwru_imbalanced`": seconds(*whole),
            "The same again, with every trial stored": seconds(*whole, repeats=2),
            "Its `table`": seconds("table", out, repeats=3),
            "Its `report`": seconds("report", out, repeats=2),
            "`run cwru_search --trials 1`": seconds(
                "run", "cwru_search", "--trials", 1, "--out", out
            ),
        }


def measure():
    now, before = timings(ROOT), timings(released())
    for command, seconds in now.items():
        yield {
            "Command": command,
            "Seconds": f"{seconds:.2f}",
            "Version 0.1.0": f"{before[command]:.2f}",
            "Ratio": f"{before[command] / seconds:.1f}×",
        }
