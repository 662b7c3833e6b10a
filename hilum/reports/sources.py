"""A path's reports as tables: from a table, a document, a folder, an archive or standard input."""

import logging
import re
import sys
from collections.abc import Iterable
from pathlib import Path, PurePath, PurePosixPath
from xml.etree import ElementTree

import pandas as pd

from hilum.errors import InputError, some
from hilum.files import (
    ARCHIVES,
    FORMATS,
    File,
    as_text,
    decode,
    files_in,
    is_bundle,
    parse_table,
    plain_name,
    read_bytes,
)
from hilum.files.reading import read_text, reading
from hilum.reports.columns import Columns
from hilum.reports.sections import SECTION_NAMED, headings_in

MAX_REPORT_CHARACTERS = 1_000_000
DOCUMENTS = (".txt", ".xml")
_UNREAD = (".doc", ".docx", ".odt", ".rtf", ".pdf", ".htm", ".html", ".xls")
_MIMIC = re.compile(r"(?:.*/)?p(\d{8})/s(\d{8})\.txt")
_ABOUT_THE_FILES = re.compile(r"(?i)readme|licen[cs]e|sha256sums|changelog")

Table = tuple[str, pd.DataFrame]  # under the name that errors call it by


def too_long(place: str) -> InputError:
    return InputError(
        f"{place}: the report is longer than {MAX_REPORT_CHARACTERS:,} characters. Check that it is one report."
    )


def tables_in(path: Path, columns: Columns) -> list[Table]:
    if str(path) == "-":
        return [("Standard input", _piped(sys.stdin.buffer.read(), columns))]
    if is_bundle(path):
        return _bundled(path, columns)
    if path.suffix.lower() == ".txt" and _starts_with_header(path, columns):  # as Excel saves "Unicode Text"
        return [(str(path), _table(path.with_suffix(".tsv"), read_bytes(path), columns))]
    if path.suffix.lower() in DOCUMENTS:
        with reading(path):
            file = File(PurePosixPath(path.resolve().as_posix()), path.stat().st_size, path.read_bytes)
            return [(str(path), _as_table({file.name: _document(path, file, file.name)}, columns))]
    return [(str(path), _table(path, read_bytes(path), columns))]


def _table(path: PurePath, content: bytes, columns: Columns) -> pd.DataFrame:
    return parse_table(path, content, usual_names=columns.usual_names(), lone="" if columns.text else "text")


def _starts_with_header(path: Path, columns: Columns) -> bool:
    cells = re.split("[\t,;]", read_text(path).lstrip()[:1_000].partition("\n")[0])
    return len(columns.usual_names().intersection(plain_name(own) for own in cells if ":" not in own)) > 1


def _piped(content: bytes, columns: Columns) -> pd.DataFrame:
    """A table, or else one report."""
    text = decode(PurePath("Standard input"), content).strip()
    headings, first_line = headings_in(text), text.partition("\n")[0]
    has_header = not columns.usual_names().isdisjoint(map(plain_name, re.split("[,;|\t]", first_line)))
    is_one = "\n" not in text or 0 < len(headings) == len(set(headings))
    if text[:1] not in '{"' and is_one and (not has_header or ":" in first_line):
        return as_text(pd.DataFrame({columns.text or "text": [text]}))
    table = _table(PurePath("stdin.jsonl" if text.startswith("{") else "stdin.csv"), content, columns)
    if table.index[:1].tolist() == [1] and table.shape[1] == 1 and not re.search('(?m)^"|^{', text):
        raise InputError(
            "Standard input has several lines and no header, so it could be one report or many. "
            "Put each report in quotation marks, or put the header 'text' above them."
        )
    return table


def _bundled(path: Path, columns: Columns) -> list[Table]:
    documents: dict[PurePosixPath, dict[str, str]] = {}
    tables: dict[PurePosixPath, bytes] = {}
    outer, unread = PurePosixPath(path.resolve().name), []
    for file in files_in(path):
        suffix = file.name.suffix.lower()
        if suffix in DOCUMENTS and not _ABOUT_THE_FILES.fullmatch(file.name.stem):
            documents[file.name] = _document(path / file.name, file, outer / file.name)
        elif suffix in FORMATS or file.name.name.lower().endswith((".gz", *ARCHIVES)):
            tables[file.name] = b"" if path.is_dir() else file.read()
        elif suffix in _UNREAD:
            unread.append(file.name)
    if unread:
        logging.getLogger("hilum").warning("Not read, in %s: %s. Save them as .txt.", path, some(unread))
    # Beside documents, a folder's tables are earlier results, and MIMIC-CXR's are its lists of studies.
    if documents and tables and (path.is_dir() or any("patient_id" in own for own in documents.values())):
        logging.getLogger("hilum").warning("In %s, only the documents were read, not %s.", path, some(tables))
        tables = {}
    if nested := [name for name in tables if name.name.lower().endswith(ARCHIVES)]:
        raise InputError(f"{path} holds the archive {some(nested)}. Give that by itself.")
    if not documents and not tables:
        raise InputError(f"{path} holds no .txt files, .xml files or tables. Give a file for each report, or a table.")
    found = [
        (str(path / name), _table(path / name, read_bytes(path / name) if path.is_dir() else content, columns))
        for name, content in sorted(tables.items())
    ]
    return [(str(path), _as_table(documents, columns)), *found] if documents else found


def _document(path: Path, file: File, whole_name: PurePosixPath) -> dict[str, str]:
    if file.size > 4 * MAX_REPORT_CHARACTERS:
        raise too_long(str(path))
    if file.name.suffix.lower() == ".xml":
        return {"report_id": file.name.stem} | _open_i(path, file.read())
    mimic = _MIMIC.fullmatch(str(whole_name))
    ids = {"report_id": mimic[2], "patient_id": mimic[1]} if mimic else {"report_id": file.name.stem}
    return ids | {"text": decode(path, file.read())}


def _open_i(path: Path, content: bytes) -> dict[str, str]:
    with reading(path):
        root = ElementTree.fromstring(content)
    parts = [(own.get("Label", "").lower(), "".join(own.itertext()).strip()) for own in root.iter("AbstractText")]
    if not parts:
        raise InputError(
            f"{path} is not a report in Open-i's XML: it has no AbstractText. Move it, or save it as .txt."
        )
    text = "\n\n".join(f"{name.upper()}: {own}" if name in SECTION_NAMED else own for name, own in parts if own)
    ids = dict(zip(["report_id"], _ids(root.iter("uId")), strict=False))
    return ids | {"text": text, "image": "|".join(_ids(root.iter("parentImage")))}


def _ids(elements: Iterable[ElementTree.Element]) -> list[str]:
    return [own.attrib["id"] for own in elements if own.get("id")]


def _as_table(documents: dict[PurePosixPath, dict[str, str]], columns: Columns) -> pd.DataFrame:
    names = sorted(documents)
    table = pd.DataFrame([documents[name] for name in names])
    if table["report_id"].duplicated().any():  # as when each folder has a report.txt
        table["report_id"] = [str(name.with_suffix("")) for name in names]
    return as_text(table.rename(columns={"report_id": columns.id or "report_id", "text": columns.text or "text"}))
