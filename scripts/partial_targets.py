"""Does `auto` hurt when the target lacks classes?

Repeats each task of four shipped configs with a target that is all healthy, or holds half the
classes, and prints the accuracy of `auto` beside that of its features without adaptation.
"""

import sys

import pandas as pd

import faultda
from faultda.config import load_config

CONFIGS = ("cwru_imbalanced", "sqi_mfs_imbalanced", "gear_imbalanced", "gear_full")
PARTS = {
    "healthy": slice(1),
    "half, with healthy": slice(0, None, 2),
    "half, faults only": slice(1, None, 2),
}
METHODS = {"Auto": {"method": "auto"}, "Unadapted": {"method": "auto", "adapt": False}}
TRIALS = 5


def with_partial_targets(name, part):
    config = load_config(name)
    raw, [experiment] = config.raw, config.experiments
    kept = experiment.classes[part]
    for domain in experiment.domains.values():
        raw["domains"][f"{domain.name}'"] = raw["domains"][domain.name]
        raw["sampling"][f"{domain.name}'"] = {label: domain.counts[label] for label in kept}
    return raw | {"methods": METHODS, "tasks": [f"{task}'" for task in experiment.tasks]}


def main(out="results"):
    rows = []
    for name in CONFIGS:
        for number, (target, part) in enumerate(PARTS.items()):
            config = with_partial_targets(name, part)
            trials = faultda.run(config, trials=TRIALS, out=out, name=f"{name}_part{number}")
            tasks = trials.pivot_table("accuracy", ["source", "target"], "method")
            gain = tasks["Auto"] - tasks["Unadapted"]
            rows.append(
                {
                    "Config": name,
                    "Target": target,
                    **tasks.mean(),
                    "Worst task": tasks["Auto"].min(),
                    "Worst gain": gain.min(),
                }
            )
    print(pd.DataFrame(rows).to_markdown(index=False, floatfmt=".1f"))


if __name__ == "__main__":
    main(*sys.argv[1:])
