"""`hilum finetune -w`: learn from the readers' corrections, and judge the result before it is adopted."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from hilum.errors import InputError
from hilum.extraction import SHIPPED_MODEL, Certainty, Extraction
from hilum.extraction.formats.corrections import from_record
from hilum.extraction.training.finetuning import FEWEST_SENTENCES, is_better, train_on
from hilum.review import Mode
from hilum.workspace.auditing import accuracy_of, reference_of
from hilum.workspace.batches import Batch, patients_of
from hilum.workspace.desk import Desk
from hilum.workspace.sampling import evaluation_cases, evaluation_patients
from hilum.workspace.workspace import Workspace

_CERTAINTY_OF = {1: Certainty.PRESENT, -1: Certainty.UNCERTAIN, 0: Certainty.ABSENT}


@dataclass(frozen=True, slots=True, kw_only=True)
class Learnt:
    model: Path
    scores: pd.DataFrame  # as from `hilum.finetune`, then each evaluation task's label F1
    sentences: int
    kept_out: int  # being of the patients of evaluation tasks
    disputed: int  # which readers corrected in different ways
    is_better: bool


def learn(
    workspace: Workspace, output: Path | None, files: Sequence[str | Path], model: Path | None, **options: Any
) -> Learnt:
    sentences, kept_out, disputed = _corrected_sentences(workspace)
    if len(sentences) < FEWEST_SENTENCES and not files:
        raise InputError(
            f"The workspace has {len(sentences)} corrected sentences to learn from, and {FEWEST_SENTENCES} are needed. "
            "Correct more in a review task, or give a file of annotated sentences."
        )
    if output is None:
        (trained := workspace.folder.data / "finetuned").mkdir(exist_ok=True)
        output = trained / str(1 + max((int(own.name) for own in trained.glob("[0-9]*")), default=0))
    current = model or workspace.folder.model_of(workspace.folder.state()) or SHIPPED_MODEL
    scores = train_on(sentences, files, output, model=current, linker=workspace.knowledge.linker, **options)
    scores = pd.concat([scores, pd.DataFrame(_on_evaluations(workspace, output))], ignore_index=True)
    return Learnt(
        model=output,
        scores=scores,
        sentences=len(sentences),
        kept_out=kept_out,
        disputed=disputed,
        is_better=is_better(scores),
    )


def _corrected_sentences(workspace: Workspace) -> tuple[list[Extraction], int, int]:
    reports = workspace.reports()
    of_their_patients = patients_of(reports).isin(evaluation_patients(workspace, reports))
    barred = evaluation_cases(workspace) | set(reports["report_id"][of_their_patients])
    stated = [(entry.body["report"], from_record(entry.body)) for entry in workspace.board.corrections()]
    texts = {sentence.text for _, sentence in stated}
    desks = (workspace.review.open(task.name) for task in workspace.board.tasks() if task.shows_machine)
    implied = [pair for desk in desks for pair in _implied_by_cells(desk) if pair[1].text not in texts]
    versions: dict[str, set[Extraction]] = defaultdict(set)
    for report, sentence in (*stated, *implied):
        versions[sentence.text] |= set() if report in barred else {sentence}
    agreed = [next(iter(own)) for own in versions.values() if len(own) == 1]
    return agreed, sum(not own for own in versions.values()), sum(len(own) > 1 for own in versions.values())


def _implied_by_cells(desk: Desk) -> Iterator[tuple[str, Extraction]]:
    """A settled cell corrects the certainty of the one finding behind it, if all of that finding's cells agree."""
    task, evidence = desk.task, desk.machine.evidence.dropna(subset="start")
    evidence = evidence[~evidence["label"].isin([own.column for own in desk.label_set.labels if own.is_normal])]
    sentences = dict(zip(desk.batch.reports["report_id"], desk.batch.sentences(), strict=True))
    for report, rows in evidence[evidence["report_id"].isin(list(task.agreed))].groupby("report_id"):
        settled, changed = task.settled(str(report), desk.basis), dict[str, Extraction]()
        wordings = rows["text"].str.lower().groupby(rows["label"]).nunique()
        for (start, end), own in rows.groupby(["start", "end"]):
            wanted = {settled.get(label) for label in own["label"]}
            if len(wanted) > 1 or wanted & {None, *own["value"]} or wordings[own["label"]].max() > 1:
                continue
            sentence = next(one for one in reversed(sentences[report]) if one.start <= start)  # type: ignore[operator]
            old = changed.get(sentence.text) or desk.batch.extractions[sentence.text]
            inside = [e for e in old.entities if e.certainty and start <= sentence.start + e.start < end]  # type: ignore[operator]
            if len(inside) == 1:
                new = inside[0]._replace(certainty=_CERTAINTY_OF[wanted.pop() or 0])
                entities = tuple(new if entity is inside[0] else entity for entity in old.entities)
                changed[sentence.text] = Extraction(old.text, entities, old.relations)
        yield from ((str(report), own) for own in changed.values())


def _on_evaluations(workspace: Workspace, model: Path) -> Iterator[dict[str, object]]:
    knowledge = workspace.knowledge
    for task in (own for own in workspace.board.tasks() if own.is_evaluation and own.mode is Mode.REPORT):
        desk = workspace.review.open(task.name)
        if len(settled := reference_of(desk)):
            anew = Batch.extract(desk.batch.reports, knowledge.labeller("bert", model), knowledge.key)
            for which, labelling in {"current": desk.machine, "new": desk.label(anew)}.items():
                f1 = accuracy_of(desk, labelling)["f1"].iloc[-1]
                yield {"test": f"task {task.name}", "size": len(settled), "model": which, "labels": f1}
