"""`hilum finetune -w`: train on a workspace's corrections, and judge the model before it is adopted."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from hilum.errors import InputError
from hilum.extraction import Extraction
from hilum.extraction.training.finetuning import FEWEST_SENTENCES, is_better
from hilum.files.permissions import make_folder
from hilum.review.audit import accuracy_of, reference_of
from hilum.review.corrections import gather_corrections
from hilum.review.review_tasks import ReviewTasks
from hilum.review.tasks import Mode
from hilum.workspace.batches import Batch


@dataclass(frozen=True, slots=True, kw_only=True)
class FinetuneSummary:
    model: Path
    scores: pd.DataFrame  # as from `hilum.finetune`, then each evaluation task's label F1
    sentences: int
    kept_out: int  # being of the patients of evaluation tasks
    disputed: int  # which readers corrected in different ways
    is_better: bool


def finetune_on_corrections(
    review: ReviewTasks,
    train: Callable[[list[Extraction], Path], pd.DataFrame],
    output: Path | None,
    *,
    has_files: bool,
) -> FinetuneSummary:
    """`train` learns some sentences, with any files of the user's, saves the model in a folder, and scores it."""
    corrections = gather_corrections(review)
    count = len(corrections.sentences)
    if count < FEWEST_SENTENCES and not has_files:
        raise InputError(
            f"The workspace has {count} corrected sentences to learn from, and {FEWEST_SENTENCES} are needed. "
            "Correct more in a review task, or give a file of annotated sentences."
        )
    output = output or _next_numbered(review.storage.folder.finetuned)
    on_sentences = train(corrections.sentences, output)
    scores = pd.concat([on_sentences, _score_on_evaluations(review, output)], ignore_index=True)
    return FinetuneSummary(
        model=output,
        scores=scores,
        sentences=count,
        kept_out=corrections.kept_out,
        disputed=corrections.disputed,
        is_better=is_better(scores),
    )


def _next_numbered(folder: Path) -> Path:
    make_folder(folder)
    latest = max((int(path.name) for path in folder.glob("[0-9]*")), default=0)
    return folder / str(latest + 1)


def _score_on_evaluations(review: ReviewTasks, model: Path) -> pd.DataFrame:
    """The pooled F1 of the labels on each evaluation task, with the current model and with a new one."""
    site = review.storage.site_ontology()
    rows = []
    for task in review.log.tasks():
        if not task.is_evaluation or task.mode is not Mode.REPORT:
            continue
        session = review.open(task.name)
        size = len(reference_of(session))
        if size:
            extracted_anew = Batch.extract(session.batch.reports, site.labeler("bert", model), site.key)
            for which, labeling in {"current": session.machine, "new": session.label(extracted_anew)}.items():
                f1 = accuracy_of(session, labeling)["f1"].iloc[-1]
                rows.append({"test": f"task {task.name}", "size": size, "model": which, "labels": f1})
    return pd.DataFrame(rows)
