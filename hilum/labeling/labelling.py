"""The result of labelling: the matrix, its evidence, and the cells that reviewers have settled."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hilum.labeling.cells import Cells
from hilum.labeling.reading import Status
from hilum.labeling.tables import HAS_REPORT

REVIEWED = "reviewed"  # in place of a section, in the evidence
_CELL = ["report_id", "label"]


def cell_table(rows: Iterable[tuple[str, str, int | None]] = ()) -> pd.DataFrame:
    table = pd.DataFrame(list(rows), columns=[*_CELL, "value"])
    return table.astype({"report_id": str, "label": str, "value": "Int8"})


@dataclass(frozen=True, eq=False)
class Labelling:
    batches: Sequence[Cells]
    reviewed: pd.DataFrame = field(default_factory=cell_table)  # these cells override the machine's

    @cached_property
    def machine(self) -> "Labelling":
        return Labelling(self.batches) if len(self.reviewed) else self

    @cached_property
    def flagged(self) -> dict[str, str]:
        """The reports that were empty or not recognised, and in which no reviewer found anything, by id."""
        flagged = flagged_reports(pa.concat_tables(batch.tables["Report"] for batch in self.batches))
        answered = set(self.reviewed["report_id"][self.reviewed["value"].notna()])
        return {report_id: status for report_id, status in flagged.items() if report_id not in answered}

    @cached_property
    def labels(self) -> pd.DataFrame:
        labels = pd.concat([batch.labels for batch in self.batches], ignore_index=True)
        ids = pd.Index(labels["report_id"])
        for label, own in self.reviewed[self.reviewed["label"].isin(labels.columns)].groupby("label"):
            rows = ids.get_indexer(pd.Index(own["report_id"]))
            labels.loc[rows[rows >= 0], str(label)] = own["value"].array[rows >= 0]
        labels.attrs["flagged"] = self.flagged
        return labels

    @cached_property
    def evidence(self) -> pd.DataFrame:
        return self.evidence_of(*self.batches[0].labels.columns[1:])

    def evidence_of(self, *columns: str, with_text: bool = True) -> pd.DataFrame:
        """A reviewed cell has a row that says so, and keeps only the findings that agree with it."""
        found = pd.concat([batch.evidence(columns, with_text=with_text) for batch in self.batches], ignore_index=True)
        reviewed = self.reviewed[self.reviewed["label"].isin(columns)]
        if reviewed.empty:
            return found
        final = found[_CELL].merge(reviewed.assign(is_reviewed=True), how="left")
        overruled = final["is_reviewed"].notna() & final["value"].ne(found["value"]).fillna(True).astype(bool)
        marks = reviewed.dropna().astype({"value": found["value"].dtype}).assign(section=REVIEWED)
        return pd.concat([found[~overruled], marks], ignore_index=True)

    def texts(self, report_ids: Collection[str]) -> dict[str, str]:
        reports = pa.concat_tables(batch.tables["Report"].select(["id", "text"]) for batch in self.batches)
        chosen = reports.filter(pc.is_in(reports["id"], pa.array(report_ids, pa.string())))
        return dict(zip(chosen["id"].to_pylist(), chosen["text"].to_pylist(), strict=True))

    @cached_property
    def patients(self) -> pd.Series:
        """Row for row with the labels, each report's patient, or an empty text."""
        owners = pa.concat_tables(batch.tables[HAS_REPORT] for batch in self.batches).to_pandas()
        patients: pd.Series = owners.set_index("target")["source"].reindex(self.labels["report_id"]).fillna("")
        return patients

    def as_chexpert_labeler(self) -> pd.DataFrame:
        """The reports' text in place of their ids, and the cells as 1.0, 0.0 and -1.0."""
        texts = pa.concat_tables(batch.tables["Report"] for batch in self.batches)["text"].to_pandas()
        return pd.DataFrame({"Reports": texts}).join(self.labels.drop(columns="report_id").astype("float32"))

    def counts(self) -> pd.DataFrame:
        """For each label, how many reports have it present, uncertain and denied."""
        cells = self.labels.drop(columns="report_id")
        counts = {name: (cells == value).sum() for name, value in {"present": 1, "uncertain": -1, "denied": 0}.items()}
        return pd.DataFrame(counts).rename_axis("label").reset_index()


def flagged_reports(reports: pa.Table) -> dict[str, str]:
    flagged = reports.select(["id", "status"]).filter(pc.not_equal(reports["status"], str(Status.READ)))
    return dict(zip(flagged["id"].to_pylist(), flagged["status"].to_pylist(), strict=True))
