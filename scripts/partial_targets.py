"""What does `auto` do when the target lacks classes?

Repeats each task of four shipped configs with a target that is all healthy, or holds half the
classes, and prints the accuracy of `auto` beside that of its features without adaptation. It also
prints how often an all-healthy gearbox is called faulty, with and without `reject`, and the same
accuracies for targets that pool several bearings or speeds in each of their one or two classes.
"""

import sys
from itertools import combinations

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
#: In `gear_full`, D is the other load.
LOAD_CHANGES = ["A->D'", "B->D'", "C->D'", "D->A'", "D->B'", "D->C'"]

CWRU = {"dataset": {"name": "cwru", "label": "fault"}, "size": [0, 7, 14, 21]}
SQI_MFS = {"dataset": {"name": "sqi-mfs", "label": "fault"}}
FAN_END = {"dataset": {"name": "cwru-extended", "label": "fault"}, "end": "fan"}
GEAR = {"dataset": "gear", "load": "high", "repeat": 1}
RACES = ["normal", "inner", "outer"]
#: The classes, the source and the pooled target.
POOLED = {
    "cwru": ([*RACES, "ball"], CWRU | {"load": 0}, CWRU | {"load": [1, 3]}),
    "sqi_mfs": (RACES, SQI_MFS | {"rpm": 600}, SQI_MFS | {"rpm": [900, 1200]}),
    "cwru_to_sqi_mfs": (RACES, CWRU, SQI_MFS),
    "sqi_mfs_to_cwru": (RACES, SQI_MFS, CWRU),
    "fan_end": (["ball", "inner", "outer"], FAN_END | {"size": [14, 21]}, FAN_END | {"size": 7}),
    "spur": (
        ["spur_1", "spur_2", "spur_3", "spur_4"],
        GEAR | {"speed": 40},
        GEAR | {"speed": [30, 50]},
    ),
}


def with_partial_targets(name, part):
    config = load_config(name)
    raw, [experiment] = config.raw, config.experiments
    kept = experiment.classes[part]
    for domain in experiment.domains.values():
        raw["domains"][f"{domain.name}'"] = raw["domains"][domain.name]
        raw["sampling"][f"{domain.name}'"] = {label: domain.counts[label] for label in kept}
    return raw | {"methods": METHODS, "tasks": [f"{task}'" for task in experiment.tasks]}


def partial_targets(out):
    for name in CONFIGS:
        for number, (target, part) in enumerate(PARTS.items()):
            config = with_partial_targets(name, part)
            trials = faultda.run(config, trials=TRIALS, out=out, name=f"{name}_part{number}")
            tasks = trials.pivot_table("accuracy", ["source", "target"], "method")
            yield {
                "Config": name,
                "Target": target,
                **tasks.mean(),
                "Worst task": tasks["Auto"].min(),
                "Worst gain": (tasks["Auto"] - tasks["Unadapted"]).min(),
            }


def healthy_at_another_load(out):
    """The share of windows given a fault's name, which unlike `false_alarms` omits unknown."""
    methods = {"Auto": {"method": "auto"}, "With reject": {"method": "auto", "reject": True}}
    config = with_partial_targets("gear_full", PARTS["healthy"])
    faultda.run(config | {"methods": methods, "tasks": LOAD_CHANGES}, out=out, name="other_load")
    windows = faultda.read_results(f"{out}/other_load", predictions=True).explode("predicted")
    windows["faulty"] = 100 * ~windows["predicted"].isin(["spur_1", "unknown"])
    windows["unknown"] = 100 * (windows["predicted"] == "unknown")
    return windows.pivot_table(["faulty", "unknown"], ["source", "target"], "method")


def pooled_targets(out):
    for name, (classes, source, target) in POOLED.items():
        kept = {"+".join(some): some for count in (1, 2) for some in combinations(classes, count)}
        config = {
            "window": 4096,
            "classes": classes,
            "domains": {"source": source} | dict.fromkeys(kept, target),
            "sampling": {"source": 48} | {key: dict.fromkeys(kept[key], 48) for key in kept},
            "methods": METHODS,
            "tasks": [f"source->{key}" for key in kept],
        }
        trials = faultda.run(config, trials=TRIALS, out=out, name=f"pooled_{name}")
        means = trials.groupby("method")[["accuracy", "missed_faults"]].mean().unstack()
        yield {"Pooled": name} | {" ".join(key): value for key, value in means.items()}


def main(out="results"):
    print(healthy_at_another_load(out).round(1).to_string())
    print(pd.DataFrame(partial_targets(out)).to_markdown(index=False, floatfmt=".1f"))
    print(pd.DataFrame(pooled_targets(out)).to_markdown(index=False, floatfmt=".1f"))


if __name__ == "__main__":
    main(*sys.argv[1:])
