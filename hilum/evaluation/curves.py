"""Draw a classifier's ROC and precision-recall curves, with the operating points of the model and of its readers."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from hilum.evaluation.cohorts import Cohort
from hilum.evaluation.confusion import Confusion
from hilum.evaluation.metrics import Floats
from hilum.evaluation.page import GREY, ORANGE, TEAL, Page
from hilum.evaluation.ranking import Rates

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PLOTS_PER_ROW = 5
_FIGURE_WIDTH_INCHES = 12
_ROW_HEIGHT_INCHES = 2.45
_Y_LIMITS = (0, 1.02)  # a curve at 1 stays in view
# A point on an edge is drawn whole. With no readers there are no points, which would stretch the layout to the origin.
_POINT: dict[str, Any] = {"clip_on": False, "in_layout": False}


@dataclass(frozen=True, slots=True, kw_only=True)
class _Plot:
    """What is drawn for one label."""

    label: str
    prevalence: float
    curve: Rates
    model: Rates  # one point
    readers: Rates  # a point for each reader


def add_curves(page: Page, cohort: Cohort, reads: dict[str, Floats]) -> None:
    """Add a section of each kind of curve, with a plot for each label that has both positives and negatives."""
    legend = "The dot is the model at its threshold."
    if reads:
        legend += " Each square is a reader."
    plots = _plots(cohort, reads)
    rows = max(1, math.ceil(len(plots) / _PLOTS_PER_ROW))

    sections = [
        ("ROC curves", "1 − specificity", "sensitivity", _draw_roc),
        ("Precision-recall curves", "recall", "precision", _draw_precision_recall),
    ]
    for heading, x_name, y_name, draw in sections:
        page.section(heading, legend)
        with page.figure(f"{y_name} against {x_name}", _FIGURE_WIDTH_INCHES, _ROW_HEIGHT_INCHES * rows) as figure:
            grid = figure.add_gridspec(rows, _PLOTS_PER_ROW)
            for position, plot in enumerate(plots):
                axes = figure.add_subplot(grid[position])
                draw(axes, plot)
                axes.set(title=plot.label, xlabel=x_name, ylabel=y_name, xlim=(0, 1), ylim=_Y_LIMITS)


def _plots(cohort: Cohort, reads: dict[str, Floats]) -> list[_Plot]:
    model = Confusion.by_label(cohort.outcomes_of(cohort.calls))
    readers = [Confusion.by_label(cohort.outcomes_of(calls)) for calls in reads.values()]
    plots = []
    for column, ranking in enumerate(cohort.rankings()):
        truth = cohort.truth[:, column]
        if (truth == 1).any() and (truth == 0).any():
            plot = _Plot(
                label=cohort.labels[column],
                prevalence=float(np.nanmean(truth)),
                curve=ranking.curves(),
                model=_operating_points([model], column),
                readers=_operating_points(readers, column),
            )
            plots.append(plot)
    return plots


def _operating_points(confusions: list[Confusion], column: int) -> Rates:
    """A point for each confusion matrix, on the label in this column."""
    return Rates(
        false_positive_rate=np.array([confusion.false_positive_rate[column] for confusion in confusions]),
        sensitivity=np.array([confusion.sensitivity[column] for confusion in confusions]),
        precision=np.array([confusion.precision[column] for confusion in confusions]),
    )


def _draw_roc(axes: "Axes", plot: _Plot) -> None:
    _draw_chance(axes, start=0, end=1)
    axes.plot(plot.curve.false_positive_rate, plot.curve.sensitivity, color=TEAL)
    axes.plot(plot.model.false_positive_rate, plot.model.sensitivity, "o", color=TEAL, **_POINT)
    axes.plot(plot.readers.false_positive_rate, plot.readers.sensitivity, "s", color=ORANGE, **_POINT)


def _draw_precision_recall(axes: "Axes", plot: _Plot) -> None:
    _draw_chance(axes, start=plot.prevalence, end=plot.prevalence)
    axes.plot(plot.curve.sensitivity, plot.curve.precision, color=TEAL, drawstyle="steps-pre")
    axes.plot(plot.model.sensitivity, plot.model.precision, "o", color=TEAL, **_POINT)
    axes.plot(plot.readers.sensitivity, plot.readers.precision, "s", color=ORANGE, **_POINT)


def _draw_chance(axes: "Axes", *, start: float, end: float) -> None:
    """The line that guessing would give, from its height at the left to its height at the right."""
    axes.plot([0, 1], [start, end], color=GREY, linestyle="--", linewidth=1)
