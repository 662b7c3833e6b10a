"""Line a classifier's predictions up with a reference, and show the result."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from hilum.errors import InputError, did_you_mean, some
from hilum.evaluation.classifiers import MEASURES, Cohort, against_readers, operating_points, score_cohort
from hilum.evaluation.matrices import Matrix, shared_labels
from hilum.evaluation.metrics import Floats, readable
from hilum.evaluation.page import GREY, ORANGE, TEAL, Page

EVERYONE = "all"
_MOST_COHORTS, _PLOTS_A_ROW = 30, 5
_BANDS = {"under 18": 18, "18 to 39": 40, "40 to 59": 60, "60 to 79": 80, "80 and over": np.inf}


@dataclass(frozen=True, slots=True, kw_only=True)
class Judgement:
    scores: pd.DataFrame  # a row for each cohort and label
    summary: pd.DataFrame  # a row for each cohort and measure over all labels
    readers: pd.DataFrame  # the model against the compared readers, if there are any
    notes: tuple[str, ...]
    cohort: Cohort
    reads: dict[str, Floats]

    def html(self) -> str:
        page = Page("A classifier against its reference")
        page.text(" ".join(self.notes))
        for name, scores in self.scores.groupby("cohort", sort=False):
            page.section(
                "All reports" if name == EVERYONE else str(name), "With 95% intervals; n counts the positives."
            )
            page.table(readable(scores, MEASURES))
            page.text("Over all labels:")
            page.table(self.summary[self.summary["cohort"] == name].drop(columns="cohort"))
        if len(self.readers):
            page.section("Against the readers", "One-way ANOVA, on the reports that they read.")
            page.table(self.readers)
        points = "The dot is the model at its threshold." + " Each square is a reader." * bool(self.reads)
        page.section("ROC curves", points)
        self._draw(page, 0, 1, "1 − specificity", "sensitivity")
        page.section("Precision-recall curves", points)
        self._draw(page, 1, 2, "recall", "precision")
        return page.html()

    def _draw(self, page: Page, x: int, y: int, across: str, up: str) -> None:
        cohort = self.cohort
        drawn = [(n, own) for n, own in enumerate(cohort.rankings()) if {0, 1} <= set(cohort.truth[:, n])]
        model, *readers = (operating_points(own, cohort.truth) for own in (cohort.calls, *self.reads.values()))
        rows = max(1, math.ceil(len(drawn) / _PLOTS_A_ROW))
        with page.figure(f"{up} against {across}", 12, 2.45 * rows) as figure:
            grid = figure.add_gridspec(rows, _PLOTS_A_ROW)
            for place, (n, ranking) in enumerate(drawn):
                axes, curve = figure.add_subplot(grid[place]), ranking.curves()
                chance = [0, 1] if x == 0 else [np.nanmean(cohort.truth[:, n])] * 2
                axes.plot([0, 1], chance, color=GREY, linestyle="--", linewidth=1)
                axes.plot(curve[x], curve[y], color=TEAL, drawstyle="default" if x == 0 else "steps-pre")
                axes.plot(model[x][n], model[y][n], "o", color=TEAL, clip_on=False)
                axes.plot(
                    [own[x][n] for own in readers], [own[y][n] for own in readers], "s", color=ORANGE, clip_on=False
                )
                axes.set(title=cohort.labels[n], xlabel=across, ylabel=up, xlim=(0, 1), ylim=(0, 1.02))


def age_bands(ages: pd.Series) -> pd.Series:
    bands = pd.cut(pd.to_numeric(ages, errors="coerce"), [0, *_BANDS.values()], right=False, labels=list(_BANDS))
    return bands.cat.add_categories("unknown").fillna("unknown")


def judge(
    ours: Matrix,
    theirs: Matrix,
    readers: Matrix | None,
    *,
    uncertain: str,
    split: str | None,
    by: str | None,
    seed: int,
) -> Judgement:
    shared, notes = shared_labels(ours, theirs), list[str]()
    ids = _scored_reports(ours, theirs, split, notes)
    rows, patients = theirs.rows_of(ids), theirs.column("subject_id", "patient_id")

    def pooled(values: Floats) -> Floats:
        return pd.DataFrame(values).groupby(ours.ids).max().loc[ids].to_numpy()

    def yes_or_no(cells: Floats) -> Floats:
        return np.where(cells == -1, {"positive": 1, "negative": 0}.get(uncertain, np.nan), np.nan_to_num(cells))

    cohort = Cohort(
        labels=[ours.labels[name] for name in shared],
        probabilities=pooled(ours.probabilities(shared)),
        calls=pooled(ours.called(shared)),
        truth=yes_or_no(theirs.cells(shared)[rows]),
        patients=np.arange(len(ids))
        if patients is None
        else pd.factorize(patients.mask(patients == "", theirs.ids).iloc[rows])[0],
    )
    reading = "are left out" if uncertain == "ignore" else f"count as {uncertain}"
    notes.append(
        f"A report takes its images' highest probability. Uncertain cells {reading}, and empty ones are negative."
    )
    notes.append(f"Intervals resample {'reports, as no patients are given' if patients is None else 'patients'}.")
    if few := [own for own, count in zip(cohort.labels, (cohort.truth == 1).sum(0), strict=True) if 0 < count < 10]:
        notes.append(f"With fewer than 10 positives, these labels' intervals are too narrow: {some(few)}.")
    if uncalled := [ours.labels[name] for name in shared if name not in ours.calls]:
        notes.append(f"Called from 0.5, having no _call column: {some(uncalled)}.")
    reads = {}
    if readers:
        asked = shared_labels(ours, readers)
        answers = pd.DataFrame(yes_or_no(readers.cells(asked)), readers.ids, asked).reindex(columns=shared)
        reads = {
            name: answers[own].groupby(level=0).last().reindex(ids).to_numpy()
            for name, own in _compared(readers).items()
        }
    cohorts = {EVERYONE: cohort} | {
        name: cohort.only(own[rows]) for name, own in _groups(theirs, by) if own[rows].any()
    }
    tables = zip(*(score_cohort(own, seed) for own in cohorts.values()), strict=True)
    scores, summary = (
        pd.concat(own, keys=cohorts, names=["cohort"]).reset_index(0).reset_index(drop=True) for own in tables
    )
    compared = against_readers(cohort, reads) if reads else pd.DataFrame()
    return Judgement(scores=scores, summary=summary, readers=compared, notes=tuple(notes), cohort=cohort, reads=reads)


def _scored_reports(ours: Matrix, theirs: Matrix, split: str | None, notes: list[str]) -> pd.Index:
    """Where the reference has splits, only its test reports are scored, since a model knows the others."""
    splits, is_predicted = theirs.column("split"), theirs.ids.isin(ours.ids)
    if split is None:
        split = "test" if splits is not None and (splits[is_predicted] == "test").any() else EVERYONE
    if split != EVERYONE and (splits is None or split not in set(splits)):
        raise InputError(f"{theirs.source} has no split '{split}'. Choose one that it has, or {EVERYONE}.")
    wanted = np.ones(len(theirs.ids), bool) if splits is None or split == EVERYONE else (splits == split).to_numpy()
    ids: pd.Index = theirs.ids[wanted & is_predicted]
    if ids.empty:
        raise InputError(
            f"{ours.source} predicts no report of the reference's split '{split}'. Check that, and the ids."
        )
    notes.append(f"{len(ids):,} reports" + ("." if split == EVERYONE else f" of the {split} split."))
    if splits is not None and split != "test":
        notes.append("A model has learnt from all but the test split, so these hold only for out-of-fold predictions.")
    if missing := int((wanted & ~is_predicted).sum()):
        notes.append(f"Not scored, having no prediction: {missing:,}.")
    return ids


def _compared(readers: Matrix) -> dict[str, np.ndarray]:
    names, roles = readers.column("reader"), readers.column("role")
    if names is None or not (is_compared := names != "" if roles is None else roles == "compared").any():
        raise InputError(f"{readers.source} has no answers of compared readers. Make the task with --compare NAME.")
    return {name: (is_compared & (names == name)).to_numpy() for name in names[is_compared].unique()}


def _groups(theirs: Matrix, by: str | None) -> list[tuple[str, np.ndarray]]:
    if by is None:
        return []
    if (values := theirs.column(by)) is None:
        raise InputError(
            f"{theirs.source} has no column '{by}'.{did_you_mean(by, theirs.names)} Export it with --column."
        )
    groups = age_bands(values) if by.lower() == "age" else values.replace("", "unknown").astype("category")
    if len(groups.cat.categories) > _MOST_COHORTS:
        raise InputError(f"The column {by} has more than {_MOST_COHORTS} values. Group them, or choose another.")
    return [(f"{by}: {name}", (groups == name).to_numpy()) for name in groups.cat.categories]
