"""`Workspace.studies`: set up a reader study, and analyse it."""

import getpass
import random
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from hilum.captioning import METHODS
from hilum.datasets import Dataset
from hilum.datasets.splits import TRAIN
from hilum.errors import InputError
from hilum.evaluation.bleu import paper_bleu
from hilum.evaluation.matrices import Table
from hilum.evaluation.study import Analysis, analyse
from hilum.review import DecisionLog
from hilum.review.studies import StudyLog, assign
from hilum.workspace.batches import column_named
from hilum.workspace.captioning import Captioner
from hilum.workspace.workspace import Workspace

LONGEST_SITTING_SECONDS = 1_800  # past which the reader has left without pausing


class Studies:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.log = StudyLog(DecisionLog(workspace.folder.data / "studies.sqlite"))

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
        """Draw cases from a table of labels or predictions, and return their number. Retrieval needs the `dataset`."""
        workspace, methods = self._workspace, METHODS if dataset else METHODS[:2]
        if not readers or size < 1:
            raise InputError("A study needs at least one reader and one case.")
        workspace.reviewers.check(readers)
        source = source and column_named(workspace.reports(), source)
        captioner = Captioner(table, dataset=dataset, workspace=workspace)
        usable = set(workspace.images()["report_id"]).intersection(captioner.codes) - captioner.unknown
        if dataset:  # or a case could be given its own report as a draft
            labels = Dataset(dataset).labels
            usable -= set(labels["report_id"][labels["split"] == TRAIN])
        if not usable:
            raise InputError(
                "No report of the table has an image in this workspace and lies outside the training split."
            )
        reports = random.Random(seed).sample(sorted(usable), min(size, len(usable)))
        drafts = {own: captioner.drafts(own, {captioner.codes[report] for report in reports}) for own in methods}
        cases: dict[str, dict[str, object]] = {}
        for report, (reader, method) in assign(reports, list(dict.fromkeys(readers)), methods, seed).items():
            code = captioner.codes[report]
            cases[report] = {"reader": reader, "method": method, "draft": drafts[method][code], "signs": len(code)}
        self.log.create(getpass.getuser(), name, source, cases)
        return len(cases)

    def progress(self) -> pd.DataFrame:
        rows = [
            (own.name, len(own.cases), sum(case.is_done for case in own.cases.values())) for own in self.log.studies()
        ]
        return pd.DataFrame(rows, columns=["study", "cases", "done"])

    def analyse(self, name: str) -> Analysis:
        study = self.log.study(name)
        rows = [
            {
                "report_id": report,
                "reader": case.reader,
                "method": case.method,
                "seconds": sum(case.intervals) if max(case.intervals) <= LONGEST_SITTING_SECONDS else float("nan"),
                "bleu": paper_bleu(case.draft, case.text),
                "signs": case.signs,
                "draft": case.draft,
                "final": case.text,
            }
            for report, case in study.cases.items()
            if case.outcome == "sign"
        ]
        if not rows:
            raise InputError(f"No case of the study {name} has been signed yet.")
        details = self._workspace.reports().reindex(columns=["report_id", "age", "sex", study.source or "_"])
        details = details.set_axis(["report_id", "age", "sex", "source"], axis="columns").replace("", None)
        return analyse(pd.DataFrame(rows).merge(details).astype({"age": float}))
