"""Score one system's reports, or two systems', and hold the result."""

from functools import cached_property

import numpy as np
import pandas as pd

from hilum.errors import InputError, counted, some
from hilum.evaluation.metrics import format_score
from hilum.labeling import Labeler, load_label_set
from hilum.progress import Progress, no_progress
from hilum.reports.parsing.statuses import CAUSES, by_cause, count_by_cause
from hilum.scoring.details import ErrorKind
from hilum.scoring.measures import error_counts, summarise
from hilum.scoring.page import ShownPair, scores_page
from hilum.scoring.pairing import Reports, in_order_of
from hilum.scoring.pairs import score_pairs
from hilum.scoring.reading import LABEL_SET, Reading, read_all
from hilum.scoring.tokenised import with_whole_decimals, without_special_tokens

_WORST_SHOWN = 50
_IF_NOT_READ = {
    "generated_status": "Generated reports that were not read, and so miss everything",
    "baseline_status": "The baseline's reports that were not read, and so miss everything",
    "reference_status": "Not scored, because the reference was not read",
}
_LABELER_NOTE = (
    "Every figure comes from hilum's labeller. None can be compared with one that CheXbert or RadGraph gave."
)


def score_reports(
    labeler: Labeler,
    generated: Reports,
    reference: Reports,
    *,
    baseline: Reports | None = None,
    seed: int = 0,
    on_progress: Progress = no_progress,
) -> "Scores":
    """All the reports are read in one pass, since each pass has a fixed cost."""
    systems = [generated, baseline] if baseline else [generated]
    tables = [in_order_of(reference, system) for system in systems]
    tables = [reference.table, *(table.assign(text=table["text"].map(without_special_tokens)) for table in tables)]
    tables = [table.assign(text=table["text"].map(with_whole_decimals)) for table in tables]
    readings = read_all(labeler, pd.concat(tables, ignore_index=True).fillna(""), on_progress)
    count = len(reference.table)
    by_table = [readings[first : first + count] for first in range(0, len(readings), count)]
    pairs = reference.table.filter(["report_id", "patient_id"]).assign(
        reference=tables[0]["text"], generated=tables[1]["text"].array
    )
    return Scores(pairs, *by_table, unpaired=len(generated.table) - count, seed=seed)


class Scores:
    """How well generated reports agree with their references. Each table is made when it is first asked for."""

    def __init__(
        self,
        pairs: pd.DataFrame,
        reference: list[Reading],
        generated: list[Reading],
        baseline: list[Reading] | None = None,
        *,
        unpaired: int,
        seed: int,
    ) -> None:
        self._all_pairs = pairs.reset_index(drop=True).assign(
            generated_status=[str(reading.status) for reading in generated],
            reference_status=[str(reading.status) for reading in reference],
        )
        if baseline:
            self._all_pairs["baseline_status"] = [str(reading.status) for reading in baseline]
        rows = [row for row, reading in enumerate(reference) if reading.is_read]
        if not rows:
            causes = count_by_cause(self._unread("reference_status"))
            raise InputError(f"No reference could be read, so nothing can be scored. {causes}")
        self._pairs = self._all_pairs.iloc[rows]
        references = [reference[row] for row in rows]
        self._system = score_pairs([generated[row] for row in rows], references)
        self._baseline = score_pairs([baseline[row] for row in rows], references) if baseline else None
        self._unpaired = unpaired
        self._seed = seed

    @cached_property
    def per_report(self) -> pd.DataFrame:
        """A row for each reference, in order: its F1s, its errors by kind, and the status of each report."""
        scores = pd.DataFrame(self._system.f1s).join(error_counts(self._system).astype("Int64"))
        if self._baseline:
            scores = scores.join(pd.DataFrame(self._baseline.f1s).add_prefix("baseline_"))
        statuses = self._all_pairs.filter(like="_status")
        return self._all_pairs[["report_id"]].join(scores.set_axis(self._pairs.index)).join(statuses)

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row a measure, with its 95% interval and, given a baseline, the paired test."""
        labels = load_label_set(LABEL_SET).columns
        return summarise(self._system, self._baseline, labels=labels, patients=self._patients(), seed=self._seed)

    @cached_property
    def errors(self) -> pd.DataFrame:
        """A row an error: report_id, kind, and the finding that it is about."""
        by_report = zip(self._pairs["report_id"], self._system.errors, strict=True)
        rows = [(report_id, str(error.kind), error.finding) for report_id, errors in by_report for error in errors]
        return pd.DataFrame(rows, columns=["report_id", "kind", "finding"], dtype=str)

    @property
    def notes(self) -> tuple[str, ...]:
        """What was scored, and what was not."""
        notes = [f"Scored: {counted(len(self._pairs), 'pair')} of reports."]
        for column in self._all_pairs.filter(like="_status").columns:
            for cause, report_ids in by_cause(self._unread(column)).items():
                notes.append(f"{_IF_NOT_READ[column]}: {len(report_ids):,} ({some(report_ids)}). {cause}.")
        if self._unpaired:
            notes.append(f"Not scored, because they are not in the reference: {self._unpaired:,} generated reports.")
        return (*notes, _LABELER_NOTE)

    def tables(self) -> list[pd.DataFrame]:
        """The summary for printing: the F1s of reports, the errors, and the F1s of CheXpert's labels."""
        measures = self.summary["measure"]
        shown = pd.DataFrame({"measure": measures, "value (95% interval)": self._formatted("value", "low", "high")})
        if self._baseline:
            shown["baseline"] = self.summary["baseline"]
            shown["difference"] = self._formatted("difference", "difference_low", "difference_high")
            shown["p"] = self.summary["p_value"]
        headings = np.select(
            [measures.isin(list(ErrorKind)), measures.str.contains("_uncertain_")],
            ["Errors per report", "CheXpert's labels"],
            default="Mean over reports",
        )
        groups = shown.groupby(headings, sort=False)
        return [table.rename(columns={"measure": heading}) for heading, table in groups]

    def html(self, worst: int = _WORST_SHOWN) -> str:
        """One offline page, with the measures and the text of the worst pairs."""
        f1s = self._system.f1s["finding_f1"]
        errors = self._system.errors
        rows = sorted((row for row in range(len(f1s)) if errors[row]), key=lambda row: (f1s[row], -len(errors[row])))
        shown = []
        for row in rows[:worst]:
            pair = self._pairs.iloc[row]
            cause = CAUSES.get(pair["generated_status"])
            shown.append(
                ShownPair(pair["report_id"], f1s[row], pair["generated"], pair["reference"], errors[row], cause)
            )
        return scores_page(shown, self.tables(), self.notes)

    def _formatted(self, *columns: str) -> list[str]:
        return [format_score(*row) for row in self.summary[list(columns)].to_numpy()]

    def _unread(self, status_column: str) -> dict[str, str]:
        statuses = zip(self._all_pairs["report_id"], self._all_pairs[status_column], strict=True)
        return {report_id: status for report_id, status in statuses if status in CAUSES}

    def _patients(self) -> np.ndarray:
        """Numbered from 0. A report whose patient is not known stands alone."""
        patients = self._pairs.get("patient_id", [""] * len(self._pairs))
        keys = [patient or row for row, patient in enumerate(patients)]
        return pd.factorize(np.array(keys, dtype=object))[0]
