"""How hospitals' systems lay out a report that has an indication, a comparison, findings and an impression."""

import html
import textwrap
from collections.abc import Callable

SECTIONS = ["indication", "comparison", "findings", "impression"]
Report = dict[str, str]


def headed(report: Report, order: list[str] = SECTIONS, form: str = "{}: {}") -> list[str]:
    return [form.format(name.upper(), report[name]) for name in order if report[name]]


def wrapped(paragraphs: list[str], width: int, line_end: str = "\n") -> str:
    lines = []
    for paragraph in paragraphs:
        lines += textwrap.wrap(paragraph, width, break_on_hyphens=False, break_long_words=False) or [""]
    return line_end.join(lines)


def as_sentence(text: str) -> str:
    return text.rstrip(". ") + "." if text else "None."


def impression(report: Report) -> str:
    return f"IMPRESSION: {report['impression']}" if report["impression"] else ""


def history_on_the_findings_line(report: Report) -> str:
    return f"History: {as_sentence(report['indication'])} {report['findings']} {impression(report)}"


def comparison_inside_the_findings(report: Report) -> str:
    return f"FINDINGS:\nComparison: {as_sentence(report['comparison'])}\n\n{report['findings']}\n\n{impression(report)}"


def report_above_the_history(report: Report) -> str:
    return f"REPORT:\nHISTORY: {as_sentence(report['indication'])}\n\n{report['findings']}\n\n{impression(report)}"


def with_footer(report: Report) -> str:
    footer = ["Signed by: A. Reader, MD", "Urgent results, such as a pneumothorax, are always telephoned."]
    return "\n\n".join(headed(report) + footer)


def as_in_mimic(report: Report) -> str:
    paragraphs = ["WET READ: ___ ___ 3:10 AM", "Possible left pneumothorax.", "_" * 70, "FINAL REPORT"]
    for paragraph in ["EXAMINATION: CHEST (PA AND LAT)", *headed(report, form="{}:  {}")]:
        paragraphs += [paragraph, ""]
    return wrapped(paragraphs, 78, "\n ").replace("XXXX", "___")


def with_letterhead_and_old_report(report: Report) -> str:
    letterhead = ["St Anne's Heart Failure Centre, Imaging", "Name: DOE, JANE   MRN: 0042117   Ward: 4B"]
    old_report = "Previous report (3 March): Moderate left effusion. Right basal pneumonia."
    return "\n\n".join([*letterhead, *headed(report), old_report, "Page 1 of 1"])


def as_rtf(report: Report) -> str:
    body = r"\par\par ".join(headed(report, form=r"{{\b {}:}} {}"))
    return r"{\rtf1\ansi{\fonttbl{\f0 Arial;}}\f0\fs20 " + body + "}"


def as_web_page(report: Report) -> str:
    escaped = {name: html.escape(text) for name, text in report.items()}
    return "<html><body>" + "\n".join(headed(escaped, form='<h3>{}</h3><p class="text">{}</p>')) + "</body></html>"


def one_sentence_a_line(report: Report) -> str:
    return "\n".join(headed(report, form="{}\n{}")).replace(". ", "\n").replace(".\n", "\n")


LAYOUTS: dict[str, Callable[[Report], str]] = {
    "one line": lambda report: " ".join(headed(report)),
    "wrapped at 40": lambda report: wrapped(headed(report), 40),
    "capitals, wrapped at 60": lambda report: wrapped(headed(report), 60).upper(),
    "lower case, wrapped at 50": lambda report: wrapped(headed(report), 50).lower(),
    "double-spaced, wrapped at 65": lambda report: wrapped(headed(report), 65, "\n\n"),
    "one sentence a line, with no stops": one_sentence_a_line,
    "CR CR LF": lambda report: wrapped(headed(report), 72, "\r\r\n"),
    "a workbook's _x000D_": lambda report: wrapped(headed(report), 72, "_x000D_\n"),
    "a literal backslash-n": lambda report: wrapped(headed(report), 72, "\\n"),
    "HL7's line break": lambda report: wrapped(headed(report), 72, "\\.br\\"),
    "tildes": lambda report: wrapped(headed(report), 72, "~"),
    "HTML": lambda report: "<br>".join(headed(report)).replace(". ", ".&nbsp;"),
    "a web page": as_web_page,
    "RTF": as_rtf,
    "history on the findings' line": history_on_the_findings_line,
    "comparison inside the findings": comparison_inside_the_findings,
    "REPORT above the history": report_above_the_history,
    "impression first": lambda report: "\n".join(
        headed(report, ["impression", "indication", "comparison", "findings"])
    ),
    "signature and policy footer": with_footer,
    "as in MIMIC-CXR, under a wet read": as_in_mimic,
    "letterhead, and an old report quoted": with_letterhead_and_old_report,
}
