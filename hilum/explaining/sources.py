"""Take one report through the pipeline. Its cells come from the very calls that give the label matrix."""

import pandas as pd

from hilum.errors import InputError
from hilum.explaining.records import Explanation
from hilum.explaining.report import explain_report
from hilum.explaining.trace import Trace
from hilum.labeling import Labeler, LabelSet
from hilum.progress import Progress, no_progress
from hilum.reports import parse_reports
from hilum.review import ReviewTasks
from hilum.workspace import Storage
from hilum.workspace.batches import PARSED, Batch, read_ids


def explain_given(reports: pd.DataFrame, labeler: Labeler, label_set: LabelSet) -> Explanation:
    """Explain the one report of a table from `read_reports`."""
    if len(reports) != 1:
        raise InputError(
            f"One report is explained at a time, but {len(reports):,} were given. "
            "Give the text of one, or add them to a workspace and name one by its id."
        )
    (parsed,) = parse_reports(reports)
    trace = Trace(reports["report_id"].item(), parsed, labeler.extract(parsed.texts_to_extract), labeler)
    return explain_report(trace, labeler.label(reports, label_set), label_set)


def explain_stored(
    review: ReviewTasks, report_id: str, label_set: LabelSet, on_progress: Progress = no_progress
) -> Explanation:
    """Explain a workspace's report. The labels run on the whole graph, since one may look past its own report."""
    storage = review.storage
    while True:
        version = storage.version()
        trace = stored_trace(storage, report_id)
        labeling = review.labeling(label_set, on_progress)
        if storage.version() == version:  # or else a colleague changed the reports or the terms between the two
            return explain_report(trace, labeling, label_set)


def stored_trace(storage: Storage, report_id: str) -> Trace:
    folder = storage.folder
    with folder.locked() as state:
        holders = (batch_id for batch_id in state.batches if report_id in read_ids(folder, batch_id))
        batch_id = next(holders, None)
        if batch_id is None:  # the id is not repeated, since a report's text is easily given in its place
            raise InputError(
                f"The workspace {folder.path} has no report with that id. "
                'To list the ids, run: hilum query "MATCH (r:Report) RETURN r.id"'
            )
        batch = Batch.load(folder, batch_id, [report_id])
    labeler = storage.labeler()
    batch = batch.refreshed(labeler, storage.site_ontology().key)
    return Trace(report_id, batch.reports[PARSED].iloc[0], batch.extractions, labeler)
