"""The rows of a store of an older format, as today's holds them."""

import json
from typing import Any
from zlib import crc32

from faultda.experiment.stored_plan import Plan, PlannedRow
from faultda.protocols.metrics import tally

#: Format 1 did not say which class is healthy. These are the names that its datasets had for it.
_HEALTHY = ("normal", "healthy", "spur_1", "helical_1")


def upgraded(table: str, row: tuple[Any, ...], version: int) -> tuple[Any, ...]:
    if version == 1:
        row = _in_format_2(table, row)
    # Before format 3 every point of a search was scored in full, so no score is a ceiling.
    return (*row, 0) if table == "trials" else row


def _in_format_2(table: str, row: tuple[Any, ...]) -> tuple[Any, ...]:
    if table == "runs":
        number, started, plan = row
        return number, started, _plan(json.loads(plan)).model_dump_json()
    if table == "trials":
        draw, fit, trial, _, _, _, seconds, score, truth, predicted = row
        counts = json.dumps(tally(json.loads(truth), json.loads(predicted)))
        # Run 0 comes before every run, so each of them shows the trial.
        return draw, fit, trial, 0, seconds, score, counts, truth, predicted
    return row


def _plan(old: dict[str, Any]) -> Plan:
    stated = {
        "format": 1,
        "metric": "accuracy",
        "config_file": "",
        "config_folders": [old["config_folder"], "../.."],
        "data_folders": [old["data_folder"]],
        "variants": [_variant(variant, old) for variant in old["variants"]],
    }
    return Plan.model_validate(old | stated)


def _variant(old: dict[str, Any], plan: dict[str, Any]) -> dict[str, Any]:
    sampling, config = old["sampling"], plan["config"]
    rows = [
        PlannedRow(
            **row,
            trials=old["trials"],
            from_python=row["name"] not in (config.get("methods") or ()),
        )
        for row in old["rows"]
    ]
    key = f"format 1: {crc32(json.dumps([config.get('dataset'), config['domains']]).encode())}"
    tasks = []
    for task in old["tasks"]:
        sources = [task["source"]] if task["source"] in sampling else task["source"].split("+")
        known = [name for name in old["classes"] if any(name in sampling[s] for s in sources)]
        tasks.append(task | {"sources": sources, "known": known})
    return old | {
        "healthy": [name for name in old["classes"] if name.casefold() in _HEALTHY],
        "protocol": "",
        "domains": {
            name: {"counts": counts, "files": [], "key": key} for name, counts in sampling.items()
        },
        "tasks": tasks,
        "rows": rows,
        "configured_tasks": [f"{task['source']}->{task['target']}" for task in tasks],
        "configured_rows": {row.name: row.meaning for row in rows if not row.from_python},
    }
