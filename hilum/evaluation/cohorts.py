"""The reports on which a classifier is scored, and their subgroups."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hilum.errors import InputError, did_you_mean
from hilum.evaluation.confusion import Outcomes
from hilum.evaluation.matrices import Matrix
from hilum.evaluation.metrics import UNCERTAIN, Floats, outcomes_of
from hilum.evaluation.ranking import Ranking

ALL_REPORTS = "all"  # as the name of a cohort, and as the choice of a split
UNKNOWN = "unknown"  # the subgroup of the reports that lack the value
_MOST_SUBGROUPS = 30
_AGE_BAND_ENDS = {"under 18": 18, "18 to 39": 40, "40 to 59": 60, "60 to 79": 80, "80 and over": np.inf}


@dataclass(frozen=True, slots=True, kw_only=True)
class Cohort:
    """A classifier's answers beside the truth. Tables are [report, label]."""

    labels: list[str]
    probabilities: Floats
    calls: Floats
    truth: Floats  # 1, 0, or NaN for what is not scored
    patients: NDArray[np.int64]  # each report's patient, numbered from 0

    def only(self, rows: np.ndarray) -> "Cohort":
        """The cohort of these rows, with its patients numbered anew."""
        patients, _ = pd.factorize(self.patients[rows])
        return Cohort(
            labels=self.labels,
            probabilities=self.probabilities[rows],
            calls=self.calls[rows],
            truth=self.truth[rows],
            patients=patients,
        )

    def rankings(self) -> list[Ranking]:
        """A ranking for each label."""
        columns = zip(self.probabilities.T, self.truth.T, strict=True)
        return [Ranking(probabilities, truth, self.patients) for probabilities, truth in columns]

    def outcomes_of(self, calls: Floats) -> Outcomes:
        """The outcomes of the model's calls, or of a reader's. A cell that is NaN on either side is not scored."""
        return outcomes_of(np.nan_to_num(calls, nan=UNCERTAIN), np.nan_to_num(self.truth, nan=UNCERTAIN), "ignore")


def age_bands(ages: pd.Series) -> pd.Series:
    """Each age's band, as a category.

    >>> age_bands(pd.Series(["17", "40", ""])).tolist()
    ['under 18', '40 to 59', 'unknown']
    """
    years = pd.to_numeric(ages, errors="coerce")
    edges = [0, *_AGE_BAND_ENDS.values()]
    bands = pd.cut(years, edges, right=False, labels=list(_AGE_BAND_ENDS))
    return bands.cat.add_categories(UNKNOWN).fillna(UNKNOWN)


def subgroups(reference: Matrix, column: str) -> dict[str, np.ndarray]:
    """For each value of the column, a name such as "sex: F" and a mask of the reference's rows. Ages go in bands."""
    values = reference.column(column)
    if values is None:
        suggestion = did_you_mean(column, reference.names)
        raise InputError(f"{reference.source} has no column '{column}'.{suggestion} Export it with --column.")

    is_age = column.lower() == "age"
    groups = age_bands(values) if is_age else values.replace("", UNKNOWN).astype("category")
    if len(groups.cat.categories) > _MOST_SUBGROUPS:
        raise InputError(
            f"The column {column} has more than {_MOST_SUBGROUPS} different values. "
            "Group them, or choose another column."
        )
    return {f"{column}: {group}": (groups == group).to_numpy() for group in groups.cat.categories}
