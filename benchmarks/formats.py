"""Write Open-i's reports in each hospital format, with a superseded version before every report, and label them.

Each format must give the plain table's labels, cell for cell. Times are CPU seconds of the whole `hilum label` command.
"""

import argparse
import base64
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import openi
import pandas as pd
import pydicom

_MEGABYTE = 2**20
_BYTES_A_RUSAGE_UNIT = 1 if sys.platform == "darwin" else 1024
_READ_ONLY = "import sys, pathlib, hilum.reports; hilum.reports.read_reports(pathlib.Path(sys.argv[1]))"
_HL7_ESCAPES = {ord(character): f"\\{code}\\" for character, code in zip("\\|^&~", "EFSTR", strict=True)}


class Version(NamedTuple):
    report_id: str
    status: str
    findings: str
    impression: str

    @property
    def sections(self) -> dict[str, str]:
        return {name: text for name, text in (("FINDINGS", self.findings), ("IMPRESSION", self.impression)) if text}

    @property
    def text(self) -> str:
        return "\n\n".join(f"{name}: {text}" for name, text in self.sections.items())


class Usage(NamedTuple):
    cpu_seconds: float
    peak_megabytes: float


def versions_of(reports: pd.DataFrame) -> list[Version]:
    """Each report's preliminary version has another report's text."""
    finals = [Version(str(row.Index), "final", row.findings, row.impression) for row in reports.itertuples()]
    versions = []
    for final, other in zip(finals, [*finals[1:], finals[0]], strict=True):
        versions += [other._replace(report_id=final.report_id, status="preliminary"), final]
    return versions


def as_table(versions: Iterable[Version]) -> pd.DataFrame:
    rows = [(version.report_id, version.status, version.text) for version in versions]
    return pd.DataFrame(rows, columns=["Accession Number", "Report Status", "Report Text"])


def write_export(versions: Iterable[Version], path: Path) -> None:
    as_table(versions).to_csv(path, index=False)


def write_lines(versions: Iterable[Version], path: Path) -> None:
    """A row a line, the last line first."""
    rows = []
    for version in versions:
        lines = list(enumerate(version.text.split("\n"), 1))
        rows += [(version.report_id, version.status, number, line) for number, line in reversed(lines)]
    pd.DataFrame(rows, columns=["ORDER_PROC_ID", "RESULT_STATUS", "LINE", "NARRATIVE"]).to_csv(path, index=False)


def write_sqlite(versions: Iterable[Version], path: Path) -> None:
    with closing(sqlite3.connect(path)) as connection:
        as_table(versions).to_sql("reports", connection, index=False)


def write_hl7(versions: Iterable[Version], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        for number, version in enumerate(versions):
            status = version.status[0].upper()
            lines = version.text.translate(_HL7_ESCAPES).split("\n")
            segments = [
                f"MSH|^~\\&|RIS|H|EHR|H|20240301120000||ORU^R01|{number}|P|2.5.1",
                f"PID|1||P{version.report_id}^^^H^MR||TEST^PATIENT||19550101|F",
                f"OBR|1||{version.report_id}||||20240301100000{'|' * 18}{status}",
                *(f"OBX|{place}|TX|&GDT||{line}||||||{status}" for place, line in enumerate(lines, 1)),
            ]
            file.write("\x0b" + "\r".join(segments) + "\r\x1c\r")


def as_resource(version: Version) -> dict[str, object]:
    return {
        "resourceType": "DiagnosticReport",
        "id": version.report_id,
        "status": version.status,
        "subject": {"reference": f"Patient/P{version.report_id}"},
        "presentedForm": [{"contentType": "text/plain", "data": base64.b64encode(version.text.encode()).decode()}],
    }


def write_ndjson(versions: Iterable[Version], path: Path) -> None:
    path.write_text("".join(f"{json.dumps(as_resource(version))}\n" for version in versions))


def write_bundle(versions: Iterable[Version], path: Path) -> None:
    entries = [{"resource": as_resource(version)} for version in versions]
    path.write_text(json.dumps({"resourceType": "Bundle", "type": "collection", "entry": entries}, indent=2))


def dataset(**elements: object) -> pydicom.Dataset:
    made = pydicom.Dataset()
    made.update(elements)
    return made


def content_item(value_type: str, name: str, **elements: object) -> pydicom.Dataset:
    concept = dataset(CodeValue="1", CodingSchemeDesignator="99HILUM", CodeMeaning=name)
    return dataset(RelationshipType="CONTAINS", ValueType=value_type, ConceptNameCodeSequence=[concept], **elements)


def write_dicom(versions: Iterable[Version], folder: Path) -> None:
    folder.mkdir()
    for number, version in enumerate(versions):
        sections = [
            content_item("CONTAINER", name, ContentSequence=[content_item("TEXT", name, TextValue=text)])
            for name, text in version.sections.items()
        ]
        document = dataset(
            SOPClassUID=pydicom.uid.BasicTextSRStorage,
            SOPInstanceUID=pydicom.uid.generate_uid(),
            SpecificCharacterSet="ISO_IR 192",
            AccessionNumber=version.report_id,
            PreliminaryFlag=version.status.upper(),
            ContentSequence=sections,
        )
        document.save_as(folder / f"{number:06}.dcm", implicit_vr=True, enforce_file_format=True)


# Each format's file name, its writer, and the options that it needs.
FORMATS: dict[str, tuple[str, Callable[[Iterable[Version], Path], None], list[str]]] = {
    "table with versions": ("versions.csv", write_export, []),
    "table of lines": ("lines.csv", write_lines, ["--join-rows"]),
    "HL7 v2": ("feed.hl7", write_hl7, []),
    "FHIR NDJSON": ("bulk.ndjson", write_ndjson, []),
    "FHIR Bundle": ("bundle.json", write_bundle, []),
    "DICOM SR": ("pacs", write_dicom, []),
    "SQLite": ("ris.sqlite", write_sqlite, []),
}


def usage_of(*arguments: object) -> Usage:
    """Run Python with these arguments."""
    with tempfile.TemporaryFile() as errors:
        process = subprocess.Popen([sys.executable, *map(str, arguments)], stderr=errors)
        _, exit_status, usage = os.wait4(process.pid, 0)
        if exit_status:
            errors.seek(0)
            sys.exit(errors.read().decode())
    return Usage(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * _BYTES_A_RUSAGE_UNIT / _MEGABYTE)


def label(path: Path, *options: str) -> tuple[pd.DataFrame, Usage]:
    output = path.with_name("labels.csv")
    usage = usage_of("-m", "hilum", "label", path, "-o", output, *options)
    return pd.read_csv(output, dtype=str, keep_default_na=False, index_col="report_id"), usage


def compare_formats(reports: pd.DataFrame, folder: Path, names: Iterable[str]) -> None:
    reports[openi.SECTIONS].to_csv(folder / "plain.csv")
    expected, plain = label(folder / "plain.csv")
    print(f"plain table, {len(expected):,} reports: {plain.cpu_seconds:.1f} s", flush=True)
    for name in names:
        file_name, write, options = FORMATS[name]
        write(versions_of(reports), folder / file_name)
        labels, usage = label(folder / file_name, *options)
        differing = int((labels != expected).sum(axis=None))
        speed = plain.cpu_seconds / usage.cpu_seconds
        print(f"{name}: {usage.cpu_seconds:.1f} s, {speed:.2f} of its speed, {differing} cells differ", flush=True)


def many_versions(reports: pd.DataFrame, count: int) -> Iterator[Version]:
    for number, version in enumerate(islice(cycle(versions_of(reports)), count)):
        yield version._replace(report_id=f"A{number // 2}")


def read_many_messages(reports: pd.DataFrame, folder: Path, count: int) -> None:
    """Reading only, since labelling takes the same whatever the format."""
    path = folder / "many.hl7"
    for messages in (2, count // 10, count):
        write_hl7(many_versions(reports, messages), path)
        usage = usage_of("-c", _READ_ONLY, path)
        size = f"{messages:,} messages, {path.stat().st_size / _MEGABYTE:.0f} MB"
        print(f"reading {size}: {usage.cpu_seconds:.1f} s, {usage.peak_megabytes:.0f} MB at the peak", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("openi", type=Path, help=openi.HELP)
    parser.add_argument("--formats", nargs="*", choices=FORMATS, default=list(FORMATS), help="by default, all")
    parser.add_argument("--messages", type=int, default=300_000, help="how many HL7 messages to stream; 0 for none")
    arguments = parser.parse_args()
    reports = openi.read_openi(arguments.openi)
    with tempfile.TemporaryDirectory() as folder:
        if arguments.formats:
            compare_formats(reports, Path(folder), arguments.formats)
        if arguments.messages:
            read_many_messages(reports, Path(folder), arguments.messages)


if __name__ == "__main__":
    main()
