"""`hilum finetune -w`: train on a workspace's corrections, and judge the model before it is adopted."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import pandas as pd

from hilum.errors import InputError
from hilum.extraction import SHIPPED_MODEL, Extraction
from hilum.extraction.training.finetuning import FEWEST_SENTENCES, is_better, train_on
from hilum.files.permissions import make_folder
from hilum.progress import Progress
from hilum.review.audit import accuracy_of, reference_of
from hilum.review.corrections import gather_corrections
from hilum.review.review_tasks import ReviewTasks
from hilum.review.tasks import Mode
from hilum.workspace import Storage
from hilum.workspace.batches import Batch
from hilum.workspace.logged_reports import reports_named
from hilum.workspace.tuned_models import TunedModels


@dataclass(frozen=True, slots=True, kw_only=True)
class TrainingOptions:
    """`hilum.finetune` explains each."""

    base: str | None
    epochs: int
    learning_rate: float
    held_out: float
    with_corpus: bool
    seed: int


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
    annotated: Sequence[str | Path],
    *,
    output: str | Path | None,
    model: str | Path | None,
    options: TrainingOptions,
    on_progress: Progress,
) -> FinetuneSummary:
    """Training continues from `model`, which is by default the workspace's."""
    storage = review.storage
    folder = storage.folder
    corrections = gather_corrections(review)
    count = len(corrections.sentences)
    if count < FEWEST_SENTENCES and not annotated:
        raise InputError(
            f"The workspace has {count} corrected sentences to learn from, and {FEWEST_SENTENCES} are needed. "
            "Correct more in a review task, or give a file of annotated sentences."
        )
    current = Path(model or folder.model_of(folder.state()) or SHIPPED_MODEL)
    new = Path(output) if output else _next_numbered(folder.finetuned)
    sources = _reviewed_reports_with(storage, corrections.sentences)
    with TunedModels(folder).recording(new, sources, start=None if options.base else current):
        on_sentences = train_on(
            corrections.sentences,
            annotated,
            new,
            model=current,
            linker=storage.site_ontology().linker,
            on_progress=on_progress,
            **asdict(options),
        )
    scores = pd.concat([on_sentences, _score_on_evaluations(review, new)], ignore_index=True)
    return FinetuneSummary(
        model=new,
        scores=scores,
        sentences=count,
        kept_out=corrections.kept_out,
        disputed=corrections.disputed,
        is_better=is_better(scores),
    )


def _reviewed_reports_with(storage: Storage, sentences: list[Extraction]) -> set[str]:
    """The reports that the sentences can have been corrected in."""
    texts = {sentence.text for sentence in sentences}
    entries = [*storage.task_log.entries(), *storage.decision_log.entries()]
    reviewed = {report for entry in entries if entry.action != "create" for report in reports_named(entry.body)}
    found = set()
    with storage.folder.locked() as state:
        for batch_id in state.batches if reviewed else ():
            for report, its_sentences in Batch.load(storage.folder, batch_id, reviewed).sentences.items():
                if any(sentence.text in texts for sentence in its_sentences):
                    found.add(report)
    return found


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
