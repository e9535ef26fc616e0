"""Several experiments in one table: a line for each method, and its mean rank."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from faultda.core.errors import listing
from faultda.protocols.metrics import Metric
from faultda.report.layout import Grid, number_text
from faultda.report.results import Results, point_text
from faultda.report.significance import friedman
from faultda.report.statistics import method_scores, ranked, task_means, task_scores


@dataclass(frozen=True)
class Summary:
    #: Methods down and experiments across; each variant is an experiment of its own.
    averages: pd.DataFrame
    measures: dict[str, Metric]
    oracles: set[str]
    #: Experiments down (tasks, if there is only one experiment), and the ranked methods across.
    ranks: pd.DataFrame
    notes: list[str]

    @classmethod
    def of(cls, experiments: Sequence[Results]) -> "Summary":
        columns, measures, oracles = {}, {}, set()
        for results in experiments:
            scores = method_scores(results)
            oracles |= set(scores.loc[scores["selection"] == "oracle", "method"])
            for variant, group in scores.groupby("variant"):
                varied = point_text(results.plan.variants[variant].varied)
                name = f"{results.name} ({varied})" if varied else results.name
                columns[name], measures[name] = (
                    group.set_index("method")["average"],
                    results.measure,
                )
        averages = pd.concat(columns, axis=1)
        blocks = (averages * [measure.sign for measure in measures.values()]).T.dropna(how="all")
        if len(columns) == 1:
            blocks = experiments[0].measure.sign * task_means(task_scores(experiments[0]))
        fair = blocks.drop(columns=list(oracles), errors="ignore").dropna(axis=1)
        notes = list(dict.fromkeys(note for results in experiments for note in results.notes))
        return cls(averages, measures, oracles, ranked(fair), notes)

    @property
    def unit(self) -> str:
        return "experiments" if self.averages.shape[1] > 1 else "tasks"

    def test(self) -> tuple[float, float] | None:
        return friedman(self.ranks.to_numpy()) if min(self.ranks.shape) > 1 else None

    def frame(self) -> pd.DataFrame:
        statistic, p_value = self.test() or (float("nan"),) * 2
        table = self.averages.assign(
            mean_rank=self.ranks.mean(), friedman_statistic=statistic, friedman_p=p_value
        )
        return table.rename_axis("method").reset_index()

    def grid(self) -> Grid:
        table = self.averages.assign(**{"Mean rank": self.ranks.mean()})
        rows = [
            [str(name), *(number_text(v, ".2f") for v in row)] for name, row in table.iterrows()
        ]
        best = set()
        for column, (name, measure) in enumerate(self.measures.items(), 1):
            fair = (measure.sign * table[name].round(2)).mask(table.index.isin(self.oracles))
            best |= {(row, column) for row, wins in enumerate(fair == fair.max()) if wins}
        names = [measure.name for measure in self.measures.values()]
        usual = max(names, key=names.count)
        others = [f"{m.name} for {name}" for name, m in self.measures.items() if m.name != usual]
        title = f"Average over tasks (%): {'; '.join([usual, *others])}"
        return Grid(title, ["Method", *table.columns], rows, 1, best, self._remarks())

    def _remarks(self) -> list[str]:
        count, methods = self.ranks.shape
        remarks = ["A Friedman test needs two ranked methods on two experiments or tasks."]
        if test := self.test():
            remarks = [
                f"Friedman test of {methods} methods over {count} {self.unit}: "
                f"χ² = {test[0]:.2f}, p = {test[1]:.4f}."
            ]
        if unranked := [name for name in self.averages.index if name not in self.ranks]:
            remarks.append(
                f"Not ranked, as an oracle or for lack of a figure: {listing(unranked)}."
            )
        return remarks
