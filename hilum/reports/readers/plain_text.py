"""A text file that is one report. Its id is the file's name, and MIMIC-CXR's paths give the patient as well."""

import re

from hilum.files import decode
from hilum.reports.readers.interface import Document, ReportFields

_MIMIC_PATH = re.compile(r"(?:.*/)?p(?P<patient>\d{8})/s(?P<study>\d{8})\.txt")


def read_plain_text(document: Document) -> ReportFields:
    text = decode(document.path, document.content)
    mimic_path = _MIMIC_PATH.fullmatch(str(document.full_name))
    if mimic_path:
        return {"report_id": mimic_path["study"], "patient_id": mimic_path["patient"], "text": text}
    return {"report_id": document.full_name.stem, "text": text}
