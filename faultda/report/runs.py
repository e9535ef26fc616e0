"""`faultda runs`: each call that an experiment's store remembers."""

import pandas as pd

from faultda.core.errors import listing
from faultda.experiment.store import Snapshot
from faultda.report.layout import Grid


def runs_frame(store: Snapshot) -> pd.DataFrame:
    records = []
    for number, started, plan in store.runs:
        rows = [row for variant in plan.variants for row in variant.rows]
        keys = plan.trial_keys()
        records.append(
            {
                "experiment": store.name,
                "run": number,
                "started": started,
                "methods": listing(dict.fromkeys(row.name for row in rows), 1000),
                "tasks": len({task.name for variant in plan.variants for task in variant.tasks}),
                "trials": max((row.trials for row in rows), default=0),
                "stored_fits": len(keys & store.trials.keys()),
                "planned_fits": len(keys),
                "version": plan.versions["faultda"],
            }
        )
    return pd.DataFrame(records)


def runs_grid(store: Snapshot) -> Grid:
    rows = [
        [
            str(run["run"]),
            run["started"][:16].replace("T", " "),
            run["methods"],
            str(run["tasks"]),
            str(run["trials"]),
            f"{run['stored_fits']}/{run['planned_fits']}",
        ]
        for run in runs_frame(store).to_dict("records")
    ]
    header = ["Run", "Started (UTC)", "Methods", "Tasks", "Trials", "Fits"]
    return Grid(
        f"{store.name}: `faultda table --run N` shows the table after run N", header, rows, 3
    )
