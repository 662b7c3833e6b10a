"""Tell which column of a table holds what."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from hilum.errors import InputError, did_you_mean, some
from hilum.files import plain_name
from hilum.reports.sections import READ_SECTIONS, SECTION_NAMED

# In order of preference.
ID_COLUMNS = (
    *("report_id", "reportid", "study_id", "studyid", "accession", "accession_number", "accession_no", "exam_id"),
    *("report_number", "report_no", "note_id", "uid", "id"),
)
_TEXT = ("text", "report", "report_text", "reporttext", "full_text", "full_report", "reports", "radiology_report")
_TEXT_AT_A_PINCH = ("narrative", "note", "note_text", "body", "content", "result_text", "description", "result")
_PATIENT = ("patient_id", "patientid", "subject_id", "subjectid", "mrn", "patient", "subject", "pid")
ANY_FILE_COLUMNS = ("path", "file_path", "filename", "file_name", "file")
IMAGE_COLUMNS = (
    *("image", "images", "image_path", "image_paths", "image_file", "image_id", "image_index"),
    *("dicom_path", "dicom_id", *ANY_FILE_COLUMNS),
)
VIEW_COLUMNS = ("view", "views", "view_position", "projection")
_DETAILS = {
    "age": ("age", "patient_age", "age_years"),
    "sex": ("sex", "gender", "patient_sex", "patient_gender"),
    "date": ("date", "study_date", "exam_date", "report_date"),
    "image": IMAGE_COLUMNS,
    "view": VIEW_COLUMNS,
}
# As a column's name these are too vague to be a section: "comments" may be anyone's.
_VAGUE = ("comment", "comments", "result", "results", "study", "exam", "note", "description")
_NOT_SECTIONS = {*_TEXT, *_TEXT_AT_A_PINCH, *_VAGUE}


@dataclass(frozen=True, slots=True, kw_only=True)
class Columns:
    """The names of columns that are not called anything usual."""

    id: str | None = None
    text: str | None = None
    patient: str | None = None

    def usual_names(self) -> set[str]:
        named = [plain_name(name) for name in (self.id, self.text, self.patient) if name]
        details = [name for names in _DETAILS.values() for name in names]
        return {*ID_COLUMNS, *_TEXT, *_TEXT_AT_A_PINCH, *_PATIENT, *SECTION_NAMED, *details, *named}


@dataclass(frozen=True, slots=True, kw_only=True)
class Layout:
    id: str | None
    sections: dict[str, str]  # column → section, for the columns that make up the text
    details: dict[str, str]  # hilum's name → column


def find_layout(names: Sequence[str], columns: Columns, source: str) -> Layout:
    """Recognise a table's columns. `source` names the table in errors."""
    plain = [plain_name(name) for name in names]

    def pick(chosen: str | None, usual: Sequence[str]) -> list[str]:
        wanted = [plain_name(chosen)] if chosen else usual
        found = [name for key in wanted for name, own in zip(names, plain, strict=True) if own == key]
        if chosen and not found:
            raise InputError(f"{source} has no column '{chosen}'; {_listing(names)}.{did_you_mean(chosen, names)}")
        return found

    sections = {
        name: section for name, own in zip(names, plain, strict=True) if (section := _section(own)) and not columns.text
    }
    has_sections = not READ_SECTIONS.isdisjoint(sections.values())
    texts = pick(columns.text, _TEXT) or ([] if has_sections else pick(None, _TEXT_AT_A_PINCH))
    if not texts and not has_sections:
        raise InputError(
            f"{source} has no report column; {_listing(names)}. "
            "Rename the one that holds the reports to 'text', or name it with --text-column. "
            "In a file with no header, put each report in quotation marks."
        )
    if repeated := {name for name in names if list(names).count(name) > 1}:
        raise InputError(f"{source} has more than one column called {some(sorted(repeated))}. Rename or remove one.")
    if len(texts) == 1 and not columns.text:  # a text that goes on in "report_text_2"
        texts += [
            name for name, own in zip(names, plain, strict=True) if re.fullmatch(rf"{plain_name(texts[0])}_?\d+", own)
        ]
    if len(texts) > 1:
        raise InputError(f"{source} has several columns that may hold the reports: {some(texts)}. Use --text-column.")
    if texts:
        whole = SECTION_NAMED.get(plain_name(texts[0]), "findings")
        beside = {name: section for name, section in sections.items() if section in READ_SECTIONS}
        sections = {texts[0]: whole if whole in READ_SECTIONS else "findings"} | beside
    details = {"patient_id": pick(columns.patient, _PATIENT)} | {key: pick(None, own) for key, own in _DETAILS.items()}
    return Layout(
        id=next(iter(pick(columns.id, ID_COLUMNS)), None),
        sections=sections,
        details={key: found[0] for key, found in details.items() if found},
    )


def _section(name: str) -> str | None:
    """The section that a column holds, even as "impression_text" or "impression_conclusion"."""
    if name in _NOT_SECTIONS:
        return None
    parts = {SECTION_NAMED.get(own, "") for own in name.split("_") if own not in ("report", "text", "txt", "section")}
    return SECTION_NAMED.get(name) or (parts.pop() if len(parts) == 1 and name.split("_")[0] not in _VAGUE else None)


def _listing(names: Sequence[str]) -> str:
    # With no header, the first row is a report, which an error must not quote.
    if any(len(name) > 40 or len(name.split()) > 3 or name.endswith(".") for name in names):
        return "its first row does not look like column names"
    return f"its columns are {some(names, 12)}"
