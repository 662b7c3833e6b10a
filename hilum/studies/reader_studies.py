"""`Workspace.studies`: set up a reader study, and analyse it."""

import getpass
import math
import random
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from hilum.captioning import METHODS
from hilum.captioning.captioner import Captioner
from hilum.datasets import Dataset
from hilum.datasets.splits import TRAIN
from hilum.errors import InputError
from hilum.evaluation.bleu import paper_bleu
from hilum.evaluation.matrices import Table
from hilum.studies.analysis import Analysis, analyse
from hilum.studies.assignment import assign
from hilum.studies.study_log import BLANKS, StudyCase, StudyLog
from hilum.workspace import Storage
from hilum.workspace.columns import column_named

LONGEST_SITTING_SECONDS = 1_800  # past which the reader has left without pausing
_BLANK_AS_A_WORD = " xblankx "  # BLEU would count each underscore as a token


class ReaderStudies:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self.log = StudyLog(storage.study_log)

    def create(
        self,
        name: str,
        table: Table,
        *,
        readers: Sequence[str],
        dataset: str | Path | None = None,
        size: int = 60,
        source: str | None = None,
        seed: int = 0,
    ) -> int:
        """Make a study, in which each case gets one kind of draft at random.

        Args:
            name: A new one, of letters and digits.
            table: A label matrix or a classifier's predictions, from which the drafts are made.
            readers: Reviewers, who share out the cases.
            dataset: One exported with its text. Without it, the study has no retrieval arm.
            size: The most cases.
            source: The column of the reports that holds their referral source.
            seed: The same seed draws the same cases and arms.

        Returns:
            The number of cases.

        Example::

            hilum.Workspace("site").studies.create("pilot", "predictions.csv", readers=["Ana", "Ben"])
        """
        if not readers or size < 1:
            raise InputError("A study needs at least one reader and one case.")
        self._storage.reviewers.check(readers)
        source_column = column_named(self._storage.reports(), source) if source else None
        captioner = Captioner(table, dataset=dataset, storage=self._storage)
        usable = self._usable_reports(captioner, dataset)
        reports = random.Random(seed).sample(sorted(usable), min(size, len(usable)))

        methods = [method for method in METHODS if dataset or method != "retrieval"]
        codes = {captioner.codes[report] for report in reports}
        drafts = {method: captioner.drafts(method, codes) for method in methods}
        cases: dict[str, dict[str, object]] = {}
        for report, (reader, method) in assign(reports, list(dict.fromkeys(readers)), methods, seed).items():
            code = captioner.codes[report]
            cases[report] = {"reader": reader, "method": method, "draft": drafts[method][code], "signs": len(code)}
        self.log.create(getpass.getuser(), name, source_column, cases)
        return len(cases)

    def progress(self) -> pd.DataFrame:
        """A row a study: its cases, and how many are done."""
        rows = [
            (study.name, len(study.cases), sum(case.is_done for case in study.cases.values()))
            for study in self.log.studies()
        ]
        return pd.DataFrame(rows, columns=["study", "cases", "done"])

    def release(self, name: str, reader: str, *, who: str | None = None) -> int:
        """Let a study end without a reader's unfinished cases, and return their number. The signed ones count."""
        return self.log.hand_over(who or getpass.getuser(), name, reader, None)

    def replace(self, name: str, reader: str, successor: str, *, who: str | None = None) -> int:
        """Give a reader's unfinished cases to another, who starts each from its draft. Returns their number."""
        self._storage.reviewers.check([successor])
        if successor == reader:
            raise InputError(f"Name someone other than {reader} to take over.")
        return self.log.hand_over(who or getpass.getuser(), name, reader, successor)

    def analyse(self, name: str) -> Analysis:
        """Time and BLEU of the signed cases by arm, and their multiple regressions."""
        study = self.log.study(name)
        rows = [_signed_row(report, case) for report, case in study.cases.items() if case.outcome == "sign"]
        if not rows:
            raise InputError(f"No case of the study {name} has been signed yet.")
        reports = self._storage.reports()
        details = reports.reindex(columns=["report_id", "age", "sex"])
        details["source"] = reports.get(study.source, math.nan)
        signed = pd.DataFrame(rows).merge(details.replace("", None)).astype({"age": float})
        unsigned = [(case.method, case.outcome) for case in study.cases.values() if case.outcome != "sign"]
        return analyse(signed, unsigned)

    def _usable_reports(self, captioner: Captioner, dataset: str | Path | None) -> set[str]:
        usable = set(self._storage.images()["report_id"]).intersection(captioner.codes) - captioner.unknown
        if dataset:  # or a case could be given its own report as a draft
            labels = Dataset(dataset).labels
            usable -= set(labels["report_id"][labels["split"] == TRAIN])
        if not usable:
            raise InputError(
                "No report of the table has an image in this workspace and lies outside the training split."
            )
        return usable


def _signed_row(report: str, case: StudyCase) -> dict[str, object]:
    return {
        "report_id": report,
        "reader": case.reader,
        "method": case.method,
        "seconds": sum(case.intervals) if max(case.intervals) <= LONGEST_SITTING_SECONDS else math.nan,
        "bleu": paper_bleu(BLANKS.sub(_BLANK_AS_A_WORD, case.draft), case.text),
        "signs": case.signs,
        "draft": case.draft,
        "final": case.text,
    }
