"""Thresholds, scores and suspect labels. They rest on what no member has learnt from, and never on the test split."""

import numpy as np
import pandas as pd

from hilum.evaluation.ranking import areas
from hilum.evaluation.thresholds import best_thresholds
from hilum.vision.calls import PROBABILITY_DECIMALS, Caller, beats_chance
from hilum.vision.recipe import Recipe

_MAX_SUSPECTS = 5_000
_CONTRADICTION_DECIMALS = 4


class HeldOut:
    """The predictions for the held-out images, beside their true labels."""

    def __init__(
        self, rows: pd.DataFrame, probabilities: pd.DataFrame, recipe: Recipe, ruled_out_by: dict[str, list[str]]
    ) -> None:
        self._rows = rows.reset_index(drop=True)
        self._probabilities = probabilities.round(PROBABILITY_DECIMALS)
        labels = list(probabilities.columns)
        cells = self._rows[labels]
        self._truth = cells.where(cells.isin([0, 1])).to_numpy(np.float64)  # NaN for masked and half cells
        scores = self._probabilities.to_numpy()
        self._aucs = areas(scores, self._truth)
        self._is_learnt = beats_chance(scores, self._truth, self._rows["subject_id"])
        learnt_truth = np.where(self._is_learnt, self._truth, np.nan)  # a label with no positives is never called
        thresholds = best_thresholds(scores, learnt_truth, by_image=recipe.thresholds == "image_f1")
        self.caller = Caller(labels=labels, thresholds=thresholds, ruled_out_by=ruled_out_by)

    def predictions(self) -> pd.DataFrame:
        return self.caller.predictions(self._rows, self._probabilities)

    def scores(self) -> pd.DataFrame:
        scores = {
            "label": self.caller.labels,
            "positives": (self._truth == 1).sum(0),
            "auc": self._aucs,
            "threshold": self.caller.thresholds,
        }
        return pd.DataFrame(scores)

    def suspects(self) -> pd.DataFrame:
        """The cells that the predictions contradict most."""
        # By rank within each label, since the labels' probabilities are on different scales.
        ranks = self._probabilities.rank(pct=True).to_numpy()
        skill = np.where(self._is_learnt, 2 * self._aucs - 1, 0)  # a guess contradicts nothing
        contradictions = np.abs(ranks - self._truth) * skill
        images, labels = np.nonzero(~np.isnan(self._truth))
        cells = {
            "report_id": self._rows["report_id"].to_numpy()[images],
            "label": self._probabilities.columns[labels],
            "value": self._truth[images, labels].astype(int),
            "probability": self._probabilities.to_numpy()[images, labels],
            "contradiction": contradictions[images, labels].round(_CONTRADICTION_DECIMALS),
        }
        return pd.DataFrame(cells).nlargest(_MAX_SUSPECTS, "contradiction")
