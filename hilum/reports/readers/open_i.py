"""A report in the XML of Open-i's Indiana University collection, with the ids of its images."""

from xml.etree import ElementTree

from hilum.errors import InputError
from hilum.files import explaining_read_errors
from hilum.reports.parsing.headings import SECTION_NAMED
from hilum.reports.readers.interface import Document, ReportFields


def read_open_i(document: Document) -> ReportFields:
    with explaining_read_errors(document.path):
        root = ElementTree.fromstring(document.content)
    sections = list(root.iter("AbstractText"))
    if not sections:
        raise InputError(
            f"{document.path} is not a report in Open-i's XML: it has no AbstractText. Move it, or save it as .txt."
        )
    paragraphs = [_paragraph(section) for section in sections]
    report_ids = _ids_of(root, "uId")
    return {
        "report_id": report_ids[0] if report_ids else document.full_name.stem,
        "text": "\n\n".join(paragraph for paragraph in paragraphs if paragraph),
        "image": "|".join(_ids_of(root, "parentImage")),
    }


def _paragraph(section: ElementTree.Element) -> str:
    """A section's text, under its heading if hilum knows that heading."""
    heading = section.get("Label", "").lower()
    text = "".join(section.itertext()).strip()
    if text and heading in SECTION_NAMED:
        return f"{heading.upper()}: {text}"
    return text


def _ids_of(root: ElementTree.Element, tag: str) -> list[str]:
    return [element.attrib["id"] for element in root.iter(tag) if element.get("id")]
