"""The Open-i reports that hilum's figures were measured on, and the labels that their MeSH codes imply."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd

DATA = Path(__file__).with_name("data")
HELP = "Open-i's folder of XML reports, or a CSV of report_id, findings, impression and mesh"
SECTIONS = ["findings", "impression"]


def read_openi(source: Path) -> pd.DataFrame:
    """From the XML folder, the 1,716 reports of data/openi_ids.txt; from a CSV, every row."""
    if source.is_file():
        return pd.read_csv(source, dtype=str).fillna("").set_index("report_id")
    rows = dict(_read_xml(path) for path in source.rglob("*.xml"))
    listed_ids = (DATA / "openi_ids.txt").read_text().split()
    found_ids = [report_id for report_id in listed_ids if report_id in rows]
    return pd.DataFrame.from_dict(rows, orient="index").loc[found_ids].rename_axis("report_id")


def whole_texts(reports: pd.DataFrame) -> list[str]:
    """Each report's findings and impression, as one text."""
    return (reports["findings"] + " " + reports["impression"]).tolist()


def codes_by_label(reports: pd.DataFrame, label_set: str) -> dict[str, pd.Series]:
    """For each label that the codes can score, each report's codes for it, unless they leave it open."""
    codes = reports["mesh"].map(_split_codes)
    rules = pd.read_csv(DATA / "mesh_to_labels.csv").fillna("")
    by_label = {}
    for rule in rules[rules["label_set"] == label_set].itertuples():
        positive = _matching(codes, rule.positive)
        is_left_open = _matching(codes, rule.unscored).map(bool)
        by_label[rule.label] = positive[positive.map(bool) | ~is_left_open]
    return by_label


def _read_xml(path: Path) -> tuple[str, dict[str, str]]:
    """A report's id, and its sections and codes."""
    tree = ElementTree.parse(path)
    row = {section.attrib["Label"].lower(): section.text or "" for section in tree.iter("AbstractText")}
    row["mesh"] = ";".join(code.text or "" for code in tree.iter("major"))
    report_id = next(tree.iter("uId")).attrib["id"]
    return report_id, row


def _split_codes(mesh: str) -> list[str]:
    without_spaces = re.sub(r"\s*([/;])\s*", r"\1", mesh.strip().lower())
    return without_spaces.split(";")


def _matching(codes: pd.Series, pattern: str) -> pd.Series:
    """Of each report's codes, those that match. An empty pattern matches none."""
    return codes.map(lambda report_codes: [code for code in report_codes if pattern and re.search(pattern, code)])
