"""The sentences that readers have corrected, themselves or through the cells that they settled."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from hilum.extraction import Certainty, Extraction
from hilum.extraction.formats.corrections import from_record
from hilum.labeling.result import CELL_OF_CERTAINTY
from hilum.labeling.tables import patients_of
from hilum.reports.parsing import Sentence
from hilum.review.review_tasks import ReviewTasks
from hilum.review.sampling import evaluation_cases, evaluation_patients
from hilum.review.session import ReviewSession
from hilum.review.tasks import Cells

_CERTAINTY_OF_CELL = {cell: Certainty(certainty) for certainty, cell in CELL_OF_CERTAINTY.items()}


class Corrections(NamedTuple):
    sentences: list[Extraction]  # to learn from
    kept_out: int  # being of the patients of evaluation tasks
    disputed: int  # which readers corrected in different ways


def gather_corrections(review: ReviewTasks) -> Corrections:
    """The sentences that readers corrected, and those that their settled cells correct."""
    stated = [(entry.body["report"], from_record(entry.body)) for entry in review.log.corrections()]
    stated_texts = {sentence.text for _, sentence in stated}
    implied = [
        (report, sentence)
        for task in review.log.tasks()
        if task.shows_machine
        for report, sentence in _implied_by_cells(review.open(task.name))
        if sentence.text not in stated_texts
    ]
    barred = _reports_under_evaluation(review)
    versions: dict[str, set[Extraction]] = defaultdict(set)
    for report, sentence in stated + implied:
        versions[sentence.text].update([] if report in barred else [sentence])
    return Corrections(
        sentences=[next(iter(found)) for found in versions.values() if len(found) == 1],
        kept_out=sum(not found for found in versions.values()),
        disputed=sum(len(found) > 1 for found in versions.values()),
    )


def _reports_under_evaluation(review: ReviewTasks) -> set[str]:
    reports = review.storage.reports()
    of_their_patients = patients_of(reports).isin(evaluation_patients(review.log, reports))
    return evaluation_cases(review.log) | set(reports["report_id"][of_their_patients])


def _implied_by_cells(session: ReviewSession) -> Iterator[tuple[str, Extraction]]:
    task = session.task
    columns = [label.column for label in session.label_set.finding_labels]
    evidence = session.machine.evidence_of(*columns).dropna(subset="start")
    for report, rows in evidence[evidence["report_id"].isin(list(task.agreed))].groupby("report_id"):
        sentences = session.batch.sentences[str(report)]
        corrected: dict[str, Extraction] = {}
        for start, end, certainty in _changed_findings(rows, task.settled(str(report), session.digests)):
            sentence = next(sentence for sentence in reversed(sentences) if sentence.start <= start)
            extraction = corrected.get(sentence.text) or session.batch.extractions[sentence.text]
            changed = _with_certainty(sentence, extraction, range(start, end), certainty)
            if changed:
                corrected[sentence.text] = changed
        for extraction in corrected.values():
            yield str(report), extraction


def _changed_findings(evidence: pd.DataFrame, settled: Cells) -> Iterator[tuple[int, int, Certainty]]:
    """A settled cell corrects the certainty of the one finding behind it, if all of that finding's cells agree."""
    wordings_of_label = evidence["text"].str.lower().groupby(evidence["label"]).nunique()
    for _, rows in evidence.groupby(["start", "end"]):
        wanted = {settled.get(label) for label in rows["label"]}
        is_only_finding = wordings_of_label[rows["label"]].max() == 1
        if len(wanted) > 1 or not is_only_finding:
            continue
        (cell,) = wanted
        if cell is not None and cell not in set(rows["value"]):
            yield int(rows["start"].iloc[0]), int(rows["end"].iloc[0]), _CERTAINTY_OF_CELL[cell]


def _with_certainty(
    sentence: Sentence, extraction: Extraction, place: range, certainty: Certainty
) -> Extraction | None:
    """None unless exactly one feature starts in this place of the report."""
    features = [
        entity
        for entity in extraction.entities
        if entity.certainty and sentence.place_of(entity.start, entity.end)[0] in place
    ]
    if len(features) != 1:
        return None
    entities = [
        entity._replace(certainty=certainty) if entity is features[0] else entity for entity in extraction.entities
    ]
    return Extraction(extraction.text, tuple(entities), extraction.relations)
