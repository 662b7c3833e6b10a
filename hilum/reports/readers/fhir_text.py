"""The text of a FHIR DiagnosticReport, from its attachments, its narrative, its observations and its conclusion."""

import re
from pathlib import PurePath
from typing import Any

from hilum.files import plain_name
from hilum.reports.addenda import holds, without_rtf
from hilum.reports.parsing.headings import SECTION_NAMED
from hilum.reports.readers.attachments import attached_text, from_base64
from hilum.reports.stages import Stage, stage_of

_TEXT_TYPES = ("text/plain", "text/html", "application/xhtml+xml", "text/rtf", "application/rtf")  # the best first
_CHARSET = re.compile(r'charset="?([\w-]+)', re.IGNORECASE)
_FINDINGS = re.compile(r"findings?:", re.IGNORECASE)
_IMPRESSION = re.compile(r"impression|conclusion", re.IGNORECASE)
_LIST_OF_FIELDS = "Generated Narrative"  # how the standard's tools head a narrative that only lists the other fields

Json = dict[str, Any]


def report_text(report: Json, place: str) -> str:
    """The attachments are the whole report, unless they have findings and no impression."""
    presented = _presented_text(report, place)
    if presented and not _has_only_findings(presented):
        return presented
    text = presented or _narrative(report) or _contained_results(report)
    conclusion: str = report.get("conclusion") or ""
    if holds(text, conclusion):
        return text
    return f"{without_rtf(text)}\n\nIMPRESSION: {conclusion}".lstrip()


def _has_only_findings(text: str) -> bool:
    return bool(_FINDINGS.search(text)) and not _IMPRESSION.search(text)


def _presented_text(report: Json, place: str) -> str:
    """Attachments of one type are the parts of a report. Those of another type are read if they say something else."""
    attachments = report.get("presentedForm") or []
    signed = [part for part in attachments if text_type_of(part) and not _is_preliminary(part)]
    text = ""
    for text_type in _TEXT_TYPES:
        parts = [part for part in signed or attachments if text_type_of(part) == text_type]
        if len(parts) == 1 and not text:
            text = _attachment_text(parts[0], place)
            continue
        titled = dict.fromkeys(_titled(part.get("title", ""), _attachment_text(part, place)) for part in parts)
        new_parts = [part for part in titled if not holds(text, part)]
        if new_parts:
            form = "\n\n".join(titled)
            text = form if holds(form, text) else "\n\n".join([without_rtf(text), *new_parts])
    return text


def text_type_of(attachment: Json) -> str:
    """Nothing for an attachment that cannot be read."""
    content_type = attachment.get("contentType", "text/plain").lower()
    return next((known for known in _TEXT_TYPES if attachment.get("data") and content_type.startswith(known)), "")


def _attachment_text(attachment: Json, place: str) -> str:
    content = from_base64(place, attachment["data"])
    charset = _CHARSET.search(attachment.get("contentType", ""))
    return content.decode(charset[1]) if charset else attached_text(PurePath(place), content)


def _titled(title: str, text: str) -> str:
    text = without_rtf(text)
    section = SECTION_NAMED.get(plain_name(title))
    return f"{section.upper()}: {text}" if section and not text.lstrip().lower().startswith(section) else text


def _is_preliminary(attachment: Json) -> bool:
    return stage_of(attachment.get("title", "")) is Stage.PRELIMINARY


def _narrative(report: Json) -> str:
    narrative = report.get("text") or {}
    html: str = narrative.get("div") or ""
    return "" if narrative.get("status") == "empty" or _LIST_OF_FIELDS in html else html


def _contained_results(report: Json) -> str:
    references = {result.get("reference") for result in report.get("result") or []}
    texts = []
    for observation in report.get("contained") or []:
        is_result = f"#{observation.get('id')}" in references
        is_withdrawn = stage_of(observation.get("status", "")) is Stage.WITHDRAWN
        if is_result and not is_withdrawn and observation.get("valueString"):
            name = (observation.get("code") or {}).get("text", "")
            texts.append(_titled(name, observation["valueString"]))
    return "\n\n".join(texts)
