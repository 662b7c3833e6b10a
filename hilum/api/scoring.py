"""`hilum.score()`."""

from collections.abc import Sequence
from pathlib import Path

from hilum.api.labeling import choose_labeler
from hilum.progress import Progress, no_progress
from hilum.reports import Columns, Source
from hilum.scoring import Scores, score_reports
from hilum.scoring.sides import BASELINE, GENERATED, REFERENCE, read_side
from hilum.workspace import Storage


def score(
    generated: Source,
    reference: Source,
    *,
    baseline: Source | None = None,
    workspace: str | Path | None = None,
    extractor: str | None = None,
    model: str | Path | None = None,
    id_column: str | None = None,
    generated_column: str | None = None,
    reference_column: str | None = None,
    exams: str | None = None,
    sections: str | Sequence[str] | None = None,
    seed: int = 0,
    on_progress: Progress = no_progress,
) -> Scores:
    """Score generated reports against their references. They are paired by id, or by order if neither has ids.

    Args:
        generated: A text, a list of texts, a DataFrame, or the `Path` of a file or folder. A `str` is always a report.
        reference: The radiologists' reports, in any of those forms.
        baseline: Another system's reports of the same cases, for a paired test.
        workspace: Use this workspace's terms and model.
        extractor: "bert" or "lexicon". By default the workspace's, or else "bert".
        model: A folder that `finetune` wrote.
        id_column: The column of report ids in every table, if its name is unusual.
        generated_column: The column of text in `generated` and `baseline`, if its name is unusual.
        reference_column: The column of text in `reference`, if its name is unusual.
        exams: "chest-xray", the default, does not read other examinations. "any" reads them all the same.
        sections: Score against only these sections of the reference: "findings", "impression" or "addendum".
        seed: Of the bootstrap.
        on_progress: Called with the share of the reports that have been read.

    Returns:
        The tables `summary`, `per_report` and `errors`, some `notes`, and the page that `html()` gives.

    Example:
        >>> scores = score(["Small right pleural effusion."], ["Small left pleural effusion. No pneumothorax."])
        >>> scores.per_report[["label_f1", "finding_f1"]].round(2).to_numpy().tolist()
        [[1.0, 0.7]]
        >>> scores.errors[["kind", "finding"]].to_numpy().tolist()
        [['wrong_site', 'Pleural effusion']]
    """
    generated_columns = Columns(id=id_column, text=generated_column)
    storage = Storage(Path(workspace)) if workspace else None
    return score_reports(
        choose_labeler(storage, extractor, model),
        read_side(GENERATED, generated, generated_columns, exams),
        read_side(REFERENCE, reference, Columns(id=id_column, text=reference_column), exams, sections),
        baseline=None if baseline is None else read_side(BASELINE, baseline, generated_columns, exams),
        seed=seed,
        on_progress=on_progress,
    )
