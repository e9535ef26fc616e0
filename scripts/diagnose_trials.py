"""How often `diagnose` is right on the real recordings, and what its confidence is worth.

Trains on each working condition of each dataset and diagnoses every other one, with the new
recordings given together and one at a time.
"""

import itertools

import pandas as pd

from faultda.config import load_config
from faultda.data.files import ensure_present
from faultda.data.signals import load_signals
from faultda.diagnosis.verdicts import judge

CONFIGS = ("cwru_imbalanced", "sqi_mfs_imbalanced", "gear_full")


def verdicts(name):
    [experiment] = load_config(name).experiments
    domains = [domain.all_recordings() for domain in experiment.domains.values()]
    ensure_present(itertools.chain(*domains))
    signals = [load_signals(recordings, print) for recordings in domains]
    at_rate = [{r: s.at_rate(experiment.rate_hz) for r, s in d.items()} for d in signals]
    for training, new in itertools.permutations(at_rate, 2):
        calls = {"together": [new], "singly": [{r: s} for r, s in new.items()]}
        for given, batches in calls.items():
            for batch in batches:
                for recording, verdict in judge(training, batch, {}).items():
                    right = verdict["label"] == recording.label
                    yield verdict | {"config": name, "given": given, "right": right}


def main():
    table = pd.DataFrame(verdict for name in CONFIGS for verdict in verdicts(name))
    table["flagged"] = table["status"] != "ok"
    counts = {
        "recordings": ("right", "size"),
        "right": ("right", "sum"),
        "flagged": ("flagged", "sum"),
    }
    print(
        table.groupby(["config", "given"]).agg(**counts).reset_index().to_markdown(index=False),
        end="\n\n",
    )
    print(table.groupby(pd.cut(table["confidence"], [0, 0.6, 0.9, 1])).agg(**counts).to_markdown())


if __name__ == "__main__":
    main()
