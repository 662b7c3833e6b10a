"""Tables of public collections and common models, whose columns need more than another name."""

import pandas as pd

from hilum.files import plain_name
from hilum.reports.columns import ID_COLUMNS, Columns

_CHEXPERT_STUDY = r"(patient\d+)[/\\](study\d+)"
_MIMIC_STUDY = r"s\d{8}"


def in_usual_columns(table: pd.DataFrame, columns: Columns) -> pd.DataFrame:
    """Any other table is given back as it is."""
    if table.columns.has_duplicates:
        return table
    names = set(table.columns)
    has_id = bool(columns.id) or any(plain_name(name) in ID_COLUMNS for name in names)
    if "path_to_image" in names:
        return _from_chexpert_plus(table, columns, has_id=has_id)
    if "study" in names and not has_id and table["study"].str.fullmatch(_MIMIC_STUDY).all():
        table = table.rename(columns={"study": "study_id"})
    if {"findings", "impression", "last_paragraph"} <= names:
        return _with_last_paragraph(table)
    omop_names = {plain_name(name): name for name in names}
    if "note_date" in omop_names and "note_datetime" in omop_names:
        return _with_time_of_note(table, day_column=omop_names["note_date"], time_column=omop_names["note_datetime"])
    return table


def _from_chexpert_plus(table: pd.DataFrame, columns: Columns, *, has_id: bool) -> pd.DataFrame:
    """A row is an image, and its path names the study. The section columns are cut from the whole report."""
    study = table["path_to_image"].str.extract(_CHEXPERT_STUDY)
    if not has_id and study.notna().all(axis=None):
        table = table.assign(report_id=study[0] + "_" + study[1])
    if {"frontal_lateral", "ap_pa"} <= set(table.columns) and "view" not in table:
        is_ap_or_pa = table["ap_pa"].isin(["AP", "PA"])
        views = table["ap_pa"].where(is_ap_or_pa, table["frontal_lateral"])
        table = table.assign(view=views).drop(columns=["frontal_lateral", "ap_pa"])
    if "report" in table or columns.text:
        copies = [name for name in table.columns if name.startswith("section_") and name != columns.text]
        table = table.drop(columns=[name for name in copies if name != columns.id])
    return table


def _with_last_paragraph(table: pd.DataFrame) -> pd.DataFrame:
    """In MIMIC-CXR's sectioned table, that is where a report with no headings has its findings."""
    findings = (table["findings"] + "\n\n" + table["last_paragraph"]).str.strip()
    has_no_sections = (table["findings"] + table["impression"]).str.strip() == ""
    return table.assign(findings=findings.where(has_no_sections, table["findings"]))


def _with_time_of_note(table: pd.DataFrame, *, day_column: str, time_column: str) -> pd.DataFrame:
    """OMOP requires the day, and the time is often made up, so the time counts only if it lies on that day."""
    days, times = table[day_column], table[time_column]
    is_on_the_day = times.str[: len("2024-01-31")] == days
    return table.assign(**{day_column: times.where(is_on_the_day, days)})
