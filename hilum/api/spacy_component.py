"""The spaCy component.

Its results are plain values in a span group's `attrs`. spaCy saves those with the Doc, even in a DocBin that stores
no user data, and reading them needs neither hilum nor an extension.
"""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from spacy.tokens import Doc, SpanGroup
from spacy.util import minibatch

from hilum.api.labeling import choose_label_set, choose_labeler
from hilum.errors import InputError
from hilum.kg import Reach
from hilum.labeling import DEFAULT_SET, Labeler
from hilum.labeling.checking import check_labels
from hilum.labeling.finding_rows import finding_rows
from hilum.labeling.labeler import REPORTS_A_BATCH
from hilum.reports import read_reports
from hilum.reports.parsing import Status
from hilum.reports.parsing.scope import scope_columns
from hilum.workspace import Storage

_Record = dict[str, Any]


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    """The pipe's `config`. `make_component` explains each."""

    labels: str | None
    workspace: str | None
    extractor: str | None
    model: str | None
    exams: str | None
    sections: list[str] | str | None


class HilumComponent:
    """Labels each Doc as one whole report."""

    def __init__(self, name: str, settings: Settings) -> None:
        self.name = name
        self._settings = settings
        scope_columns(settings.exams, settings.sections)  # refuses a wrong choice now, and not at the first Doc
        storage = Storage(Path(settings.workspace)) if settings.workspace else None
        self._label_set = choose_label_set(storage, settings.labels or DEFAULT_SET)
        labeler = choose_labeler(storage, settings.extractor, settings.model)
        self._refuse_labels_across_reports(labeler)
        # With `n_process`, spaCy forks. A child keeps its parent's labeler, since closing that would wait for threads
        # which the child does not have.
        self._labelers = {os.getpid(): labeler}

    def __reduce__(self) -> tuple[object, tuple[str, Settings]]:
        return HilumComponent, (self.name, self._settings)

    def __call__(self, doc: Doc) -> Doc:
        """Label one Doc, and return it. For many, `nlp.pipe` is much quicker."""
        self._label([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = REPORTS_A_BATCH) -> Iterator[Doc]:
        """Label Docs in batches of at most `batch_size`, and yield them in order."""
        for batch in minibatch(docs, size=min(batch_size, REPORTS_A_BATCH)):  # type: ignore[no-untyped-call]
            self._label(batch)
            yield from batch

    def _refuse_labels_across_reports(self, labeler: Labeler) -> None:
        """Such a label's cells would be empty, or would depend on which Docs share a batch."""
        for checked in check_labels(self._label_set, labeler.linker.ontology, read_reports([""])):
            if checked.reach is not Reach.REPORT:
                raise InputError(
                    f"{checked.label.path} looks past its own report, and the spaCy component labels each Doc by "
                    "itself, with no patient or date. Use `hilum.label()` for it, or choose a label set without it."
                )

    def _label(self, docs: list[Doc]) -> None:
        settings = self._settings
        reports = read_reports([doc.text for doc in docs], exams=settings.exams, sections=settings.sections)
        labeling = self._labeler().label(reports, self._label_set)
        findings = defaultdict(list)
        for finding in _records(finding_rows(labeling.tables)):
            findings[finding.pop("report_id")].append(finding | {"disorders": list(finding["disorders"])})
        for doc, cells in zip(docs, _records(labeling.labels), strict=True):
            report_id = cells.pop("report_id")
            status = labeling.flagged.get(report_id, str(Status.READ))
            doc.spans[self.name] = self._span_group(doc, status, cells, findings[report_id])

    def _labeler(self) -> Labeler:
        process = os.getpid()
        if process not in self._labelers:
            inherited = next(iter(self._labelers.values()))
            self._labelers[process] = inherited.for_forked_process()
        return self._labelers[process]

    def _span_group(self, doc: Doc, status: str, cells: _Record, findings: list[_Record]) -> SpanGroup:
        """Several findings can share their words, so a span leads to its finding by its id, and not by its place."""
        by_id = {str(number): finding for number, finding in enumerate(findings, 1)}
        spans = []
        for span_id, finding in by_id.items():
            label = finding["disorders"][0]
            span = doc.char_span(finding["start"], finding["end"], label, alignment_mode="expand", span_id=span_id)
            assert span is not None  # since a finding has words, and "expand" takes every token that they touch
            spans.append(span)
        return SpanGroup(doc, name=self.name, spans=spans, attrs={"status": status, "cells": cells, "findings": by_id})


def _records(table: pd.DataFrame) -> list[_Record]:
    """The rows as Python's own values, with None for what is missing."""
    rows = table.astype(object).where(table.notna(), None).to_numpy().tolist()
    return [dict(zip(table.columns, row, strict=True)) for row in rows]
