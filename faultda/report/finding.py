"""What an experiment found, in a few sentences that claim no more than the tests support."""

from typing import Any

import pandas as pd

from faultda.report.results import Results, point_text
from faultda.report.significance import LEVEL, fewest_tasks
from faultda.report.statistics import method_scores


def default_baseline(results: Results) -> str | None:
    """The first row with fixed settings, which configs give to the method without adaptation."""
    fixed = results.cells.loc[results.cells["selection"] == "fixed", "method"]
    return fixed.iloc[0] if len(fixed) and len(results.methods) > 1 else None


def finding(results: Results) -> list[str]:
    scores = method_scores(results)
    fair = scores[(scores["selection"] != "oracle") & scores["average"].notna()]
    if fair.empty:
        return [
            "No method that is blind to target labels has a full set of scores, so none is ranked."
        ]
    ranked = fair.sort_values("average", ascending=results.measure.sign < 0, kind="stable")
    name = results.measure.name
    if results.varied_keys:
        sentences = [
            f"At {point_text(results.plan.variants[variant].varied)}, {_leader(group, name)}"
            for variant, group in ranked.groupby("variant")
        ]
    else:
        sentences = [_leader(ranked, name)]
        if len(ranked) > 1:
            sentences.append(_against_runner_up(results, ranked))
    if (ranked["selection"] == "sweep").any():
        sentences.append("The best point of a sweep is picked on target labels: an oracle figure.")
    if left_out := scores.loc[scores["trials"] < scores["expected"], "method"].nunique():
        sentences.append(f"{left_out} method(s) have missing trials, and are not ranked.")
    if results.simulated:
        sentences.append("These data are simulated.")
    return sentences


def _leader(ranked: pd.DataFrame, metric_name: str) -> str:
    top: Any = ranked.iloc[0]
    tied = ranked.loc[ranked["average"].round(2) == round(top["average"], 2), "method"]
    tasks = f"{top['tasks']} tasks" if top["tasks"] > 1 else "one task"
    score = f"{top['average']:.2f}% {metric_name} over {tasks}"
    if len(ranked) == 1:
        return f"{top['method']} averages {score}."
    if len(tied) > 1:
        names = (
            " and ".join(tied) if len(tied) == 2 else f"{top['method']} and {len(tied) - 1} others"
        )
        return f"{names} tie for the best, with {score}."
    return f"{top['method']} is best, with {score}."


def _against_runner_up(results: Results, ranked: pd.DataFrame) -> str:
    best, second = ranked["method"].iloc[:2]
    row: Any = method_scores(results, best).set_index("method").loc[second]
    opening = f"{second} follows with {row['average']:.2f}%"
    if row["tasks"] < fewest_tasks(len(results.methods) - 1):
        return f"{opening}; the tasks are too few to test the difference."
    verdict = "holds" if row["p_holm"] < LEVEL else "is not significant"
    test = f"Wilcoxon with Holm's correction, p = {row['p_holm']:.3f}"
    return f"{opening}; the difference {verdict} across tasks ({test})."
