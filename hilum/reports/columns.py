"""Tell which column of a table holds what."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from hilum.errors import InputError, did_you_mean, some
from hilum.files import plain_name
from hilum.reports.parsing import FILM_SECTIONS
from hilum.reports.parsing.headings import SECTION_NAMED
from hilum.reports.stages import ISSUED_COLUMN, STAGE_COLUMN

# The usual names of each kind of column, in order of preference.
ID_COLUMNS = (
    "report_id", "reportid", "study_id", "studyid", "accession", "accession_number", "accession_no", "exam_id",
    "report_number", "report_no", "note_id", "uid", "id", "accession_num", "order_proc_id", "acc_num",
    "study_instance_uid",
)  # fmt: skip
_TEXT_COLUMNS = (
    "text", "report", "report_text", "reporttext", "full_text", "full_report", "reports", "radiology_report",
)  # fmt: skip
_FALLBACK_TEXT_COLUMNS = (
    "narrative", "note", "note_text", "body", "content", "result_text", "description", "result", "caption",
)  # fmt: skip
_NARRATIVE_COLUMNS = ("narrative", "note_text", "result_text", "body", "content")  # beside an impression, the rest
_PATIENT_COLUMNS = (
    "patient_id", "patientid", "subject_id", "subjectid", "mrn", "patient", "subject", "pid", "patient_mrn",
    "pat_mrn_id", "pat_mrn", "pat_id", "person_id", "deid_patient_id", "medical_record_number",
)  # fmt: skip
ANY_FILE_COLUMNS = ("path", "file_path", "filename", "file_name", "file")
IMAGE_COLUMNS = (
    "image", "images", "image_path", "image_paths", "image_file", "image_id", "image_index", "dicom_path", "dicom_id",
    "path_to_image", *ANY_FILE_COLUMNS,
)  # fmt: skip
VIEW_COLUMNS = ("view", "views", "view_position", "projection")
_SYSTEMS_DATE_COLUMNS = (
    "exam_completed_date", "exam_started_date", "end_exam_dttm", "begin_exam_dttm", "proc_start_time", "note_date",
    "note_datetime",
)  # fmt: skip
STATUS_COLUMNS = (
    STAGE_COLUMN, "result_status", "radiology_status", "radiology_status_c_name", "note_status", "status",
    "order_status", "order_status_c_name",
)  # fmt: skip
_ISSUED_COLUMNS = (
    ISSUED_COLUMN, "report_finalized_date", "finalizing_dttm", "finalizing_ins_dttm", "result_time", "signed_date",
)  # fmt: skip
_DETAIL_COLUMNS = {
    "age": ("age", "patient_age", "age_years"),
    "sex": ("sex", "gender", "patient_sex", "patient_gender"),
    "date": ("date", "study_date", "exam_date", "report_date", *_SYSTEMS_DATE_COLUMNS),
    "image": IMAGE_COLUMNS,
    "view": VIEW_COLUMNS,
    STAGE_COLUMN: STATUS_COLUMNS,
    ISSUED_COLUMN: _ISSUED_COLUMNS,
}

# As a column's name these are too vague to be a section: "comments" may be anyone's.
_VAGUE_NAMES = ("comment", "comments", "result", "results", "study", "exam", "note", "description")
_NOT_SECTIONS = {*_TEXT_COLUMNS, *_FALLBACK_TEXT_COLUMNS, *_VAGUE_NAMES}
_FILLER_WORDS = ("report", "text", "txt", "section")

_MAX_NAME_CHARACTERS = 40
_MAX_NAME_WORDS = 3
_MAX_NAMES_IN_ERROR = 12
_FULL_STOP = re.compile(r"\.(?:[;|\t]|$)")


@dataclass(frozen=True, slots=True, kw_only=True)
class Columns:
    """The names of columns that are not called anything usual."""

    id: str | None = None
    text: str | None = None
    patient: str | None = None
    date: str | None = None

    def usual_names(self) -> set[str]:
        """Every name that marks a row as a header, these included."""
        names = {*ID_COLUMNS, *_TEXT_COLUMNS, *_FALLBACK_TEXT_COLUMNS, *_PATIENT_COLUMNS, *SECTION_NAMED}
        for detail_names in _DETAIL_COLUMNS.values():
            names.update(detail_names)
        names.update(plain_name(name) for name in (self.id, self.text, self.patient, self.date) if name)
        return names


@dataclass(frozen=True, slots=True, kw_only=True)
class Layout:
    """What each column of one table holds."""

    id: str | None
    sections: dict[str, str]  # column → section, for the columns that make up the text
    details: dict[str, str]  # hilum's name → column
    time_of_day: str | None  # a column that completes the date


def find_layout(names: Sequence[str], columns: Columns, table_name: str) -> Layout:
    """Recognise a table's columns. `table_name` is for errors."""
    header = _Header(names, table_name)
    sections = _find_sections(header, columns.text)

    candidates = {"patient_id": header.find(_PATIENT_COLUMNS, chosen=columns.patient)}
    for detail, usual_names in _DETAIL_COLUMNS.items():
        candidates[detail] = header.find(usual_names, chosen=columns.date if detail == "date" else None)
    details = {detail: found[0] for detail, found in candidates.items() if found}

    id_columns = header.find(ID_COLUMNS, chosen=columns.id)
    return Layout(
        id=id_columns[0] if id_columns else None,
        sections=sections,
        details=details,
        time_of_day=header.time_beside(details["date"]) if "date" in details else None,
    )


class _Header:
    """A table's column names, to be looked up whatever their case and punctuation."""

    def __init__(self, names: Sequence[str], table_name: str) -> None:
        self.names = names
        self.table_name = table_name
        self.plain_names = {name: plain_name(name) for name in names}

    def find(self, usual_names: Sequence[str], *, chosen: str | None = None) -> list[str]:
        """The columns with the name that the user chose, or else with a usual name, the best first."""
        wanted_names = [plain_name(chosen)] if chosen else usual_names
        found: list[str] = []
        for wanted in wanted_names:
            found.extend(name for name, plain in self.plain_names.items() if plain == wanted)
        if chosen and not found:
            suggestion = did_you_mean(chosen, self.names)
            raise InputError(f"{self.table_name} has no column '{chosen}'; {self.describe()}.{suggestion}")
        return found

    def continuations_of(self, column: str) -> list[str]:
        """The columns in which a text goes on, such as "report_text_2"."""
        numbered = re.compile(rf"{self.plain_names[column]}_?\d+")
        return [name for name, plain in self.plain_names.items() if numbered.fullmatch(plain)]

    def time_beside(self, date_column: str) -> str | None:
        """The column that goes with a date, as StudyTime does with StudyDate."""
        found = self.find([self.plain_names[date_column].replace("date", "time"), "time"])
        return next((name for name in found if name != date_column), None)

    def refuse_repeated_names(self) -> None:
        repeated = sorted(name for name, count in Counter(self.names).items() if count > 1)
        if repeated:
            raise InputError(
                f"{self.table_name} has more than one column called {some(repeated)}. Rename or remove one."
            )

    def describe(self) -> str:
        # With no header, the first row is a report, which an error must not quote.
        if any(_looks_like_prose(name) for name in self.names):
            return "its first row does not look like column names"
        return f"its columns are {some(self.names, _MAX_NAMES_IN_ERROR)}" if self.names else "it is empty"


def _looks_like_prose(name: str) -> bool:
    return len(name) > _MAX_NAME_CHARACTERS or len(name.split()) > _MAX_NAME_WORDS or bool(_FULL_STOP.search(name))


def _find_sections(header: _Header, chosen_text: str | None) -> dict[str, str]:
    """The columns that make up a report's text, each with its section."""
    section_columns = {} if chosen_text else _section_columns(header)
    read_columns = {column: section for column, section in section_columns.items() if section in FILM_SECTIONS}
    text_column = _find_text_column(header, chosen_text, is_required=not read_columns)
    if text_column is None and "findings" not in read_columns.values():
        text_column = next(iter(header.find(_NARRATIVE_COLUMNS)), None)
    if text_column is None:
        return section_columns
    section = SECTION_NAMED.get(plain_name(text_column), "findings")
    if section not in FILM_SECTIONS:
        section = "findings"
    return {text_column: section} | read_columns


def _find_text_column(header: _Header, chosen: str | None, *, is_required: bool) -> str | None:
    """The one column that holds whole reports. A table with a column for each section needs none."""
    candidates = header.find(_TEXT_COLUMNS, chosen=chosen)
    if is_required and not candidates:
        # Beside another of these, a description is the examination's.
        candidates = header.find([name for name in _FALLBACK_TEXT_COLUMNS if name != "description"])
        candidates = candidates or header.find(["description"])
    if is_required and not candidates:
        raise InputError(
            f"{header.table_name} has no report column; {header.describe()}. "
            "Rename the one that holds the reports to 'text', or name it with --text-column. "
            "In a file with no header, put each report in quotation marks."
        )
    header.refuse_repeated_names()
    if len(candidates) == 1 and not chosen:
        candidates += header.continuations_of(candidates[0])
    if len(candidates) > 1:
        raise InputError(
            f"{header.table_name} has several columns that may hold the reports: {some(candidates)}. Use --text-column."
        )
    return candidates[0] if candidates else None


def _section_columns(header: _Header) -> dict[str, str]:
    sections = {column: _section_of(plain) for column, plain in header.plain_names.items()}
    return {column: section for column, section in sections.items() if section}


def _section_of(name: str) -> str | None:
    """The section that a column holds, even as "impression_text" or "impression_conclusion"."""
    if name in _NOT_SECTIONS:
        return None
    if name in SECTION_NAMED:
        return SECTION_NAMED[name]
    words = name.split("_")
    if words[0] in _VAGUE_NAMES:
        return None
    sections = {SECTION_NAMED.get(word) for word in words if word not in _FILLER_WORDS}
    return sections.pop() if len(sections) == 1 else None
