"""The result of labelling: the matrix, the way back from each cell to its findings, and reviewers' overrides."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from hilum.kg import Edge, Tables
from hilum.labeling.evidence import evidence_table, with_reviewed_cells
from hilum.labeling.tables import HAS_REPORT, INSTANCE_OF, STATES
from hilum.reports.parsing import Status
from hilum.reports.stages import STAGE_COLUMN, Stage, stage_of

CELL_OF_CERTAINTY = {"present": 1, "uncertain": -1, "absent": 0}
HIT_COLUMNS = ["label", "report", "finding", "value"]  # the first three are column or row numbers; no finding is -1
_KEPT_TABLES: tuple[str | Edge, ...] = ("Report", "Finding", HAS_REPORT, STATES, INSTANCE_OF)


def cell_table(rows: Iterable[tuple[str, str, int | None]] = ()) -> pd.DataFrame:
    table = pd.DataFrame(list(rows), columns=["report_id", "label", "value"])
    return table.astype({"report_id": str, "label": str, "value": "Int8"})


@dataclass(frozen=True, eq=False)
class Labeling:
    machine_labels: pd.DataFrame  # report_id, then a column a label: Int8, or Float64 for a numeric one
    hits: pd.DataFrame  # a row for each finding behind each of those cells
    tables: Tables  # the reports, row for row with the matrix, and their findings
    reviewed: pd.DataFrame = field(default_factory=cell_table)  # these cells override the machine's
    only_corrected: frozenset[str] = frozenset()  # flagged reports with a corrected cell, which no task has read
    looks_past_report: bool = False  # some label does, so its findings may be another report's

    @classmethod
    def of(
        cls, machine_labels: pd.DataFrame, hits: pd.DataFrame, tables: Tables, *, looks_past_report: bool
    ) -> "Labeling":
        """Without the tables that only the queries needed."""
        kept = {part: tables[part] for part in _KEPT_TABLES if part in tables}
        return cls(machine_labels, hits, kept, looks_past_report=looks_past_report)

    @classmethod
    def joined(cls, parts: Sequence["Labeling"]) -> "Labeling":
        """The machine's cells for the reports of all the parts, in order."""
        if len(parts) == 1:
            return parts[0]
        hits = []
        reports_before = 0
        findings_before = 0
        for part in parts:
            findings = part.hits["finding"].where(part.hits["finding"] < 0, part.hits["finding"] + findings_before)
            hits.append(part.hits.assign(report=part.hits["report"] + reports_before, finding=findings))
            reports_before += len(part.tables["Report"])
            findings_before += len(part.tables.get("Finding", ()))
        shared = [name for name in _KEPT_TABLES if all(name in part.tables for part in parts)]
        return cls(
            pd.concat([part.machine_labels for part in parts], ignore_index=True),
            pd.concat(hits, ignore_index=True),
            {name: pa.concat_tables(part.tables[name] for part in parts) for name in shared},
            looks_past_report=parts[0].looks_past_report,
        )

    def without_evidence(self) -> "Labeling":
        """Only the reports and their cells, which take a fraction of the memory."""
        return replace(self, hits=self.hits[:0].copy(), tables={"Report": self.tables["Report"]})

    def reordered(self, rows: NDArray[np.intp]) -> "Labeling":
        """With the reports of these rows, which are all of them, in this order."""
        if (np.diff(rows) > 0).all():
            return self
        new_row = rows.argsort()
        return replace(
            self,
            machine_labels=self.machine_labels.iloc[rows].reset_index(drop=True),
            hits=self.hits.assign(report=new_row[self.hits["report"]]),
            tables=self.tables | {"Report": self.tables["Report"].take(rows)},
        )

    def without(self, report_ids: Collection[str]) -> "Labeling":
        """Their findings stay in the tables, where nothing leads to them."""
        is_kept = ~self.machine_labels["report_id"].isin(report_ids).to_numpy()
        new_row = is_kept.cumsum() - 1
        hits = self.hits[is_kept[self.hits["report"]]]
        owners = self.tables[HAS_REPORT]
        is_dropped = pc.is_in(owners["target"], pa.array(report_ids, pa.string()))
        reports: Tables = {
            "Report": self.tables["Report"].filter(is_kept),
            HAS_REPORT: owners.filter(pc.invert(is_dropped)),
        }
        return replace(
            self,
            machine_labels=self.machine_labels[is_kept].reset_index(drop=True),
            hits=hits.assign(report=new_row[hits["report"]]),
            tables=self.tables | reports,
        )

    def with_reviewed(self, cells: pd.DataFrame) -> "Labeling":
        """Reviewers can read a report that hilum could not, but no answer makes a CT a chest radiograph."""
        return replace(self, reviewed=cells[~cells["report_id"].isin([*self.other_exams, *self.withdrawn])])

    @cached_property
    def withdrawn(self) -> list[str]:
        """The reports that their hospital took back, perhaps after they were reviewed."""
        reports = self.tables["Report"]
        if STAGE_COLUMN not in reports.column_names:
            return []
        pairs = zip(reports["id"].to_pylist(), reports[STAGE_COLUMN].to_pylist(), strict=True)
        return [report_id for report_id, status in pairs if stage_of(str(status)) is Stage.WITHDRAWN]

    @cached_property
    def other_exams(self) -> list[str]:
        flagged = flagged_reports(self.tables["Report"])
        return [report_id for report_id, status in flagged.items() if status == Status.OTHER_EXAM]

    @property
    def columns(self) -> list[str]:
        return list(self.machine_labels.columns[1:])

    @property
    def numeric_columns(self) -> list[str]:
        return list(self.machine_labels.select_dtypes("Float64").columns)

    @property
    def presence_columns(self) -> list[str]:
        """Those whose cells are 1, 0 or -1."""
        numeric = self.numeric_columns
        return [column for column in self.columns if column not in numeric]

    @cached_property
    def labels(self) -> pd.DataFrame:
        """The label matrix, with the reviewed cells in place of the machine's."""
        labels = self.machine_labels.copy()
        report_ids = pd.Index(labels["report_id"])
        for label, cells in self.reviewed[self.reviewed["label"].isin(self.columns)].groupby("label"):
            rows = report_ids.get_indexer(pd.Index(cells["report_id"]))
            labels.loc[rows[rows >= 0], str(label)] = cells["value"].array[rows >= 0]
        labels.attrs["flagged"] = self.flagged
        labels.attrs["numeric_labels"] = self.numeric_columns
        return labels

    @cached_property
    def flagged(self) -> dict[str, str]:
        """By id, the status of each report that was not read, unless a task's readers found something in it."""
        answered = set(self.reviewed["report_id"][self.reviewed["value"].notna()]) - self.only_corrected
        flagged = flagged_reports(self.tables["Report"])
        return {report_id: status for report_id, status in flagged.items() if report_id not in answered}

    @cached_property
    def evidence(self) -> pd.DataFrame:
        return self.evidence_of(*self.columns)

    def evidence_of(self, *columns: str, with_text: bool = True) -> pd.DataFrame:
        """A row for each finding behind each cell of these labels."""
        numbers = [number for number, column in enumerate(self.columns) if column in columns]
        hits = self.hits[self.hits["label"].isin(numbers)]
        if set(columns).isdisjoint(self.numeric_columns):
            hits = hits.astype({"value": np.int64})
        owners = self.tables[STATES]["source"] if self.looks_past_report else None
        evidence = evidence_table(self.machine_labels, hits, self.tables["Finding"], owners, with_text=with_text)
        return with_reviewed_cells(evidence, self.reviewed[self.reviewed["label"].isin(columns)])

    def texts(self, report_ids: Collection[str]) -> dict[str, str]:
        reports = self.tables["Report"].select(["id", "text"])
        chosen = reports.filter(pc.is_in(reports["id"], pa.array(report_ids, pa.string())))
        return dict(zip(chosen["id"].to_pylist(), chosen["text"].to_pylist(), strict=True))

    @cached_property
    def patients(self) -> pd.Series:
        """Row for row with the labels, each report's patient, or an empty text."""
        patient_of = self.tables[HAS_REPORT].to_pandas().set_index("target")["source"]
        patients: pd.Series = patient_of.reindex(self.machine_labels["report_id"]).fillna("")
        return patients

    def as_chexpert_labeler(self) -> pd.DataFrame:
        """The reports' text in place of their ids, and the cells as 1.0, 0.0 and -1.0."""
        texts = pd.DataFrame({"Reports": self.tables["Report"]["text"].to_pandas()})
        return texts.join(self.labels[self.presence_columns].astype("float32"))

    def counts(self) -> pd.DataFrame:
        """For each label, how many reports have it present, uncertain and denied; or else have a number."""
        cells = self.labels[self.presence_columns]
        counts = {"present": (cells == 1).sum(), "uncertain": (cells == -1).sum(), "denied": (cells == 0).sum()}
        table = pd.DataFrame(counts)
        if self.numeric_columns:
            numbers = self.labels[self.numeric_columns]
            table = table.astype("Int64").reindex(self.columns)
            table = table.assign(numbers=numbers.count().astype("Int64"), lowest=numbers.min(), highest=numbers.max())
        return table.rename_axis("label").reset_index()


def flagged_reports(reports: pa.Table) -> dict[str, str]:
    flagged = reports.select(["id", "status"]).filter(pc.not_equal(reports["status"], str(Status.READ)))
    return dict(zip(flagged["id"].to_pylist(), flagged["status"].to_pylist(), strict=True))
