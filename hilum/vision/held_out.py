"""Thresholds, scores and suspect labels. They rest on what no member has learnt from, and never on the test split."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hilum.evaluation.ranking import areas
from hilum.evaluation.thresholds import best_thresholds
from hilum.vision.model_files import PROBABILITY_DECIMALS, with_calls
from hilum.vision.recipe import Recipe

_MAX_SUSPECTS = 5_000
_CONTRADICTION_DECIMALS = 4


class HeldOut:
    """The predictions for the held-out images, beside their true labels."""

    def __init__(
        self, rows: pd.DataFrame, probabilities: NDArray[np.float64], labels: list[str], recipe: Recipe
    ) -> None:
        self._rows = rows.reset_index(drop=True)
        self._labels = labels
        self._probabilities = pd.DataFrame(probabilities.round(PROBABILITY_DECIMALS), columns=labels)
        cells = self._rows[labels]
        self._truth = cells.where(cells.isin([0, 1])).to_numpy(np.float64)  # NaN for masked and half cells
        self._aucs = areas(self._probabilities.to_numpy(), self._truth)
        by_image = recipe.thresholds == "image_f1"
        self.thresholds = best_thresholds(self._probabilities.to_numpy(), self._truth, by_image=by_image)

    def predictions(self) -> pd.DataFrame:
        return with_calls(self._rows, self._probabilities, self.thresholds)

    def scores(self) -> pd.DataFrame:
        positives = (self._truth == 1).sum(0)
        return pd.DataFrame(
            {"label": self._labels, "positives": positives, "auc": self._aucs, "threshold": self.thresholds}
        )

    def suspects(self) -> pd.DataFrame:
        """The cells that the predictions contradict most."""
        # By rank within each label, since the labels' probabilities are on different scales.
        ranks = self._probabilities.rank(pct=True).to_numpy()
        skill = np.nan_to_num(2 * self._aucs - 1).clip(0)  # a guess contradicts nothing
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
