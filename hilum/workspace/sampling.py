"""Which reports a review task is given."""

import random
from collections.abc import Iterator
from itertools import islice, zip_longest
from pathlib import Path

import pandas as pd

from hilum.errors import InputError, QueryError, did_you_mean, some
from hilum.labeling import Labelling, LabelSet
from hilum.reports import read_reports
from hilum.review import Mode
from hilum.workspace.batches import Batch, patients_of
from hilum.workspace.labelling import labeller_for
from hilum.workspace.places import trained_patients
from hilum.workspace.workspace import Workspace

SAMPLES = {
    "random": "A random sample",
    "rare": "A sample that covers the rare labels",
    "doubtful": "The reports that the model is least sure of",
    "disagree": "Reports on which the two extractors disagree",
    "query": "The result of a Cypher query",
    "suspect": "Labels that a classifier contradicts most",
    "evaluation": "An evaluation: a random sample, read with nothing filled in",
}
_REPORTS_A_TRY = 2_000


def draw_sample(
    workspace: Workspace,
    sample: str,
    size: int,
    mode: Mode,
    label_set: LabelSet,
    *,
    query: str | Path | None,
    model: Path | None,
    seed: int,
) -> list[str]:
    if sample not in SAMPLES:
        raise InputError(f"'{sample}' is no sample.{did_you_mean(sample, SAMPLES)} Choose {', '.join(SAMPLES)}.")
    if (sample == "query") != (query is not None) or (sample == "suspect") != (model is not None):
        raise InputError("A query goes with the sample 'query', and a classifier with 'suspect'. Each needs its own.")
    pool = _pool(workspace, sample, mode)
    ids = sorted(pool["report_id"])
    random.Random(f"{sample} {seed}").shuffle(ids)
    found: Iterator[str] = iter(ids)
    if sample == "rare":
        found = _of_each_label(workspace.labelling(label_set), ids)
    elif sample == "doubtful":
        found = _least_sure(workspace, set(ids))
    elif sample == "disagree":
        found = _disagreeing(workspace, pool.set_index("report_id").loc[ids], label_set)
    elif query is not None:
        found = filter(cohort(workspace, query).__contains__, ids)
    elif model is not None:
        from hilum.vision.model_files import read_suspects

        found = filter(set(ids).__contains__, dict.fromkeys(read_suspects(model)["report_id"]))
    if not (cases := list(islice(found, size))):
        raise InputError(f"No report fits this sample, of the {len(ids):,} that no other task has taken. Try another.")
    return cases


def cohort(workspace: Workspace, query: str | Path) -> set[str]:
    """The reports that a user's query returns."""
    result = workspace.query(query)
    column = next((name for name in ("report", "report_id", "r.id") if name in result), result.columns[0])
    ids = {own.get("id") if isinstance(own, dict) else str(own) for own in result[column].dropna()}
    if not ids <= set(workspace.reports()["report_id"]):
        raise QueryError(f"The query must return reports, as in RETURN r.id AS report, not {some(result.columns)}.")
    return set(map(str, ids))


def evaluation_cases(workspace: Workspace) -> set[str]:
    return {report for task in workspace.board.tasks() if task.is_evaluation for report in task.cases}


def evaluation_patients(workspace: Workspace, reports: pd.DataFrame) -> set[str]:
    return set(patients_of(reports)[reports["report_id"].isin(evaluation_cases(workspace))]) - {""}


def _pool(workspace: Workspace, sample: str, mode: Mode) -> pd.DataFrame:
    """Only a query draws a report twice in one mode. An evaluation draws none that was shown with its labels."""
    reports, tasks = workspace.reports(), workspace.board.tasks()
    if mode is Mode.IMAGE:
        reports = reports[reports["report_id"].isin(workspace.images()["report_id"])]
        if reports.empty:
            raise InputError("No report has an image yet. Link some with `hilum add --images FOLDER`.")
    else:
        reports = reports[reports["text"].str.strip() != ""]
    if sample == "evaluation":
        reports = reports[~patients_of(reports).isin(trained_patients(workspace.folder))]
    rivals = (
        task
        for task in tasks
        if (task.mode is mode and (task.is_evaluation or sample != "query"))
        or (sample == "evaluation" and task.shows_machine)
    )
    return reports[~reports["report_id"].isin({report for task in rivals for report in task.cases})]


def _of_each_label(labelling: Labelling, ids: list[str]) -> Iterator[str]:
    """A positive report of each label in turn, the rarest label first."""
    positive = labelling.labels.set_index("report_id").loc[ids].isin([1, -1])
    by_label = sorted((positive.index[own].tolist() for _, own in positive.items()), key=len)
    return iter(dict.fromkeys(report for turn in zip_longest(*by_label) for report in turn if report))


def _least_sure(workspace: Workspace, ids: set[str]) -> Iterator[str]:
    """For each of the most doubtful sentences, one report that holds it."""
    doubts: dict[str, tuple[float, str]] = {}
    with workspace.folder.locked() as state:
        if state.extractor != "bert":
            raise InputError("The lexicon extractor has no doubts. Use the sample 'disagree'.")
        for batch in (Batch.load(workspace.folder, own, ids) for own in state.batches):
            for report, sentences in zip(batch.reports["report_id"].tolist(), batch.sentences(), strict=True):
                doubts |= {own.text: (batch.extractions[own.text].margin, report) for own in sentences}
    return iter(dict.fromkeys(report for _, report in sorted(doubts.values())))


def _disagreeing(workspace: Workspace, reports: pd.DataFrame, label_set: LabelSet) -> Iterator[str]:
    """On what is present or uncertain. The other extractor reads only as many reports as it takes."""
    ours = workspace.labelling(label_set).machine.labels.set_index("report_id").fillna(0)
    other = labeller_for(workspace, "lexicon" if workspace.folder.state().extractor == "bert" else "bert", None)
    for first in range(0, len(reports), _REPORTS_A_TRY):
        part = reports.iloc[first : first + _REPORTS_A_TRY].reset_index()
        table = part.assign(sections=read_reports(part[["report_id", "text"]])["sections"])
        theirs = other.label(table, label_set).labels.set_index("report_id").fillna(0)
        yield from theirs.index[(theirs != ours.loc[theirs.index]).any(axis=1)]
