"""Tables of public collections and common models, whose columns need more than another name."""

import pandas as pd

from hilum.files import plain_name
from hilum.reports.columns import ID_COLUMNS, Columns

_CHEXPERT_STUDY = r"(patient\d+)[/\\](study\d+)"
_EPIC_IDS = ("accession_num", "order_proc_id", "acc_num")
_MIMIC_STUDY = r"s\d{8}"


def in_usual_columns(table: pd.DataFrame, columns: Columns) -> pd.DataFrame:
    """Any other table is given back as it is."""
    column_of = {plain_name(column): column for column in table.columns}
    if len(column_of) < len(table.columns):
        return table
    has_id = bool(columns.id) or not column_of.keys().isdisjoint(ID_COLUMNS)
    if "path_to_image" in column_of:
        return _from_chexpert_plus(table.rename(columns=plain_name), columns, has_id=has_id)
    if "study" in column_of and not has_id and table[column_of["study"]].str.fullmatch(_MIMIC_STUDY).any():
        table = table.rename(columns={column_of["study"]: "study_id"})
    if "note_id" in column_of and not columns.id:
        table = _with_accession_for_notes(table, column_of)
    if column_of.keys() >= {"findings", "impression", "last_paragraph"}:
        return _with_last_paragraph(table.rename(columns=plain_name))
    if column_of.keys() >= {"note_date", "note_datetime"}:
        return _with_time_of_note(table.rename(columns=plain_name))
    return table


def _from_chexpert_plus(table: pd.DataFrame, columns: Columns, *, has_id: bool) -> pd.DataFrame:
    """A row is an image, and its path names the study. The section columns are cut from the whole report."""
    study = table["path_to_image"].str.extract(_CHEXPERT_STUDY)
    if not has_id and study.notna().any(axis=None):
        table = table.assign(report_id=(study[0] + "_" + study[1]).fillna(""))
    if {"frontal_lateral", "ap_pa"} <= set(table.columns) and "view" not in table:
        is_ap_or_pa = table["ap_pa"].isin(["AP", "PA"])
        views = table["ap_pa"].where(is_ap_or_pa, table["frontal_lateral"])
        table = table.assign(view=views).drop(columns=["frontal_lateral", "ap_pa"])
    if "report" in table or columns.text:
        chosen = {plain_name(name) for name in (columns.id, columns.text) if name}
        table = table.drop(
            columns=[name for name in table.columns if name.startswith("section_") and name not in chosen]
        )
    return table


def _with_accession_for_notes(table: pd.DataFrame, column_of: dict[str, str]) -> pd.DataFrame:
    """In Epic, each version of a report is a note of its own."""
    epic_ids = [column_of[name] for name in _EPIC_IDS if name in column_of]
    has_better_id = not column_of.keys().isdisjoint(ID_COLUMNS[: ID_COLUMNS.index("note_id")])
    return table.rename(columns={epic_ids[0]: "report_id"}) if epic_ids and not has_better_id else table


def _with_last_paragraph(table: pd.DataFrame) -> pd.DataFrame:
    """In MIMIC-CXR's sectioned table, that is where a report with no headings has its findings."""
    has_no_sections = (table["findings"] + table["impression"]).str.strip() == ""
    return table.assign(findings=table["last_paragraph"].where(has_no_sections, table["findings"]))


def _with_time_of_note(table: pd.DataFrame) -> pd.DataFrame:
    """OMOP requires the day but not the time, so the time counts only if it lies on that day."""
    days, times = table["note_date"], table["note_datetime"]
    is_on_the_day = times.str[: len("2024-01-31")] == days
    return table.assign(note_date=times.where(is_on_the_day, days))
