"""Which label-free score picks the best grid point?

Runs the grids of cwru_search on one draw of each task of three datasets, and prints the mean
accuracy of the point that each score picks. Target labels are used only to judge the picks.
"""

import copy

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy.stats import entropy
from sklearn.metrics import silhouette_score

from faultda.config import load_config
from faultda.core.estimators import fit_estimator
from faultda.core.memo import Memo
from faultda.core.numerics import softmax, unit_rows
from faultda.experiment.plan import Planner
from faultda.experiment.samplers import build_samplers
from faultda.experiment.search import cluster_agreement, reverse_validation
from faultda.features.chain import preprocess

CONFIGS = ("cwru_search", "gear_imbalanced", "sqi_mfs_imbalanced")
METHODS = ("GFK", "TJM", "ARTL", "DANN", "MRMI")


def neighbourhood_density(embedded):
    """The entropy of each window's similarities to the others."""
    unit = unit_rows(embedded)
    similarities = unit @ unit.T / 0.05
    np.fill_diagonal(similarities, -np.inf)
    return entropy(softmax(similarities), axis=1).mean()


def silhouette(X, predicted):
    return silhouette_score(X, predicted) if len(set(predicted)) > 1 else -1.0


def score_points(name, draw, rows):
    memo, records = Memo(), []
    for row in rows:
        for fit in row.fits:
            pair, _ = preprocess(fit.steps, draw.windows, draw.y_source, memo)
            fitted = copy.deepcopy(fit.estimator)
            predicted = fit_estimator(fitted, pair).predict(pair.target)
            embedded = fitted.transform(pair.target)
            source_fit = np.mean(fitted.predict(pair.source) == pair.y_source)
            reverse = reverse_validation(copy.deepcopy(fit.estimator), pair, predicted)
            agreement = cluster_agreement(pair, predicted)
            records.append(
                {
                    "config": name,
                    "method": row.name,
                    "oracle": np.mean(predicted == draw.y_target),
                    "source accuracy": source_fit,
                    "reverse validation": reverse,
                    "neighbourhood density": neighbourhood_density(embedded),
                    "silhouette in the embedding": silhouette(embedded, predicted),
                    "silhouette in the features": silhouette(pair.target, predicted),
                    "cluster agreement": agreement,
                    "cluster agreement + reverse validation": agreement + reverse,
                }
            )
    return records


def draws():
    for name in CONFIGS:
        config = load_config(name)
        [experiment] = config.experiments
        sites = [(experiment, task) for task in experiment.tasks]
        for sampler in build_samplers(sites, Planner(config), print).values():
            yield name, sampler.draw(1)


def main():
    rows = [r for r in load_config("cwru_search").experiments[0].rows if r.name in METHODS]
    parts = Parallel(-1)(delayed(score_points)(name, draw, rows) for name, draw in draws())
    points = pd.concat(pd.DataFrame(part).assign(task=task) for task, part in enumerate(parts))
    points = points.reset_index(drop=True)
    searches = points.groupby(["config", "task", "method"])
    picked = {
        score: points.loc[searches[score].idxmax()].groupby("config")["oracle"].mean()
        for score in points.columns.drop(["config", "task", "method"])
    }
    picked["a point at random"] = points.groupby("config")["oracle"].mean()
    table = 100 * pd.DataFrame(picked).T
    print(table.assign(mean=table.mean(axis=1)).round(1).to_markdown())


if __name__ == "__main__":
    main()
