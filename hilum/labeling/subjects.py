"""Count patients: the rule on the fewest subjects with which a label stands (Zhang et al., 2023)."""

import pandas as pd
import pyarrow.compute as pc

from hilum.kg import Tables
from hilum.labeling.label_sets import LabelSet
from hilum.labeling.result import Labeling
from hilum.labeling.tables import HAS_REPORT, INSTANCE_OF, STATES
from hilum.ontology import Kind, Ontology
from hilum.reports.parsing import Status

MIN_SUBJECTS = 50


def subject_keys(report_ids: pd.Series, patients: pd.Series) -> pd.Series:
    """The patients, where a report with no known patient counts as its own."""
    return patients.mask(patients.isna() | (patients == ""), "report " + report_ids)


def positive_patients(labeling: Labeling, report_ids: pd.Series | None = None) -> pd.DataFrame:
    """A row for each known patient, and a column a label: whether any of their reports, or of these, has a 1.

    Numeric labels are left out.
    """
    return _any_by_patient(labeling, _counted_cells(labeling)[labeling.presence_columns], report_ids)


def _counted_cells(labeling: Labeling) -> pd.DataFrame:
    """Whether each cell is a 1 or, in a numeric label, any number."""
    is_counted = labeling.labels[labeling.columns].eq(1).fillna(False).astype(bool)
    return is_counted.assign(**{column: labeling.labels[column].notna() for column in labeling.numeric_columns})


def _any_by_patient(labeling: Labeling, is_counted: pd.DataFrame, report_ids: pd.Series | None = None) -> pd.DataFrame:
    patients = labeling.patients.to_numpy()
    counts = patients != ""
    if report_ids is not None:
        counts &= labeling.labels["report_id"].isin(report_ids).to_numpy()
    by_patient: pd.DataFrame = is_counted[counts].groupby(patients[counts]).any()
    return by_patient


def subjects_by_disorder(tables: Tables) -> dict[str, set[str]]:
    """For each disorder, the subjects in whom it is itself present."""
    reports = tables["Report"]
    read = reports.select(["id"]).filter(pc.equal(reports["status"], str(Status.READ))).rename_columns(["report"])
    is_present = pc.equal(tables["Finding"]["certainty"], "present")
    present = tables[STATES].filter(is_present).rename_columns(["report", "finding"])
    disorders = tables[INSTANCE_OF].select(["source", "target"]).rename_columns(["finding", "disorder"])
    patients = tables[HAS_REPORT].rename_columns(["patient", "report"])
    rows = (
        present.join(read, "report", join_type="inner").join(disorders, "finding").join(patients, "report").to_pandas()
    )
    subjects = subject_keys(rows["report"], rows["patient"])
    return {str(disorder): set(group) for disorder, group in subjects.groupby(rows["disorder"])}


def exempt_labels(label_set: LabelSet, ontology: Ontology) -> set[str]:
    """The set's own exemptions, and labels named for a disorder that is rare but important, as cavity is.

    A numeric label has no positive patients to count, so it is exempt too.
    """
    important = {disorder.id for disorder in ontology.of_kind(Kind.DISORDER) if "rareButImportant" in disorder.flags}
    numeric = [label.column for label in label_set.labels if label.is_numeric]
    return {*label_set.exempt, *numeric, *(column for column in label_set.columns if column.lower() in important)}


def count_subjects(labeling: Labeling, exempt: set[str], min_subjects: int) -> pd.DataFrame:
    """For each label, the distinct patients and the reports with a 1, whether it stands, and its reviewed cells.

    Where the reports with no known patient could decide it, `stands` is missing. A numeric label counts those that
    have a number.
    """
    is_counted = _counted_cells(labeling)
    subjects = _any_by_patient(labeling, is_counted).sum()
    without_patient = is_counted[labeling.patients.to_numpy() == ""].sum()
    is_exempt = subjects.index.isin(exempt)
    stands = (subjects >= min_subjects) | is_exempt
    is_undecided = ~stands & (subjects + without_patient >= min_subjects)
    counts = {
        "subjects": subjects.astype(int),
        "reports": is_counted.sum().astype(int),
        "stands": stands.astype("boolean").mask(is_undecided),
        "exempt": is_exempt,
        "reviewed": labeling.reviewed["label"].value_counts().reindex(labeling.columns, fill_value=0),
    }
    return pd.DataFrame(counts).rename_axis("label").reset_index()
