"""The Open-i reports that hilum's figures were measured on, and the labels that their MeSH codes imply."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd

DATA = Path(__file__).with_name("data")
HELP = "Open-i's folder of XML reports, or a CSV of report_id, findings, impression and mesh"


def read_openi(source: Path) -> pd.DataFrame:
    """From the XML folder, the 1,716 reports of data/openi_ids.txt; from a CSV, every row."""
    if source.is_file():
        return pd.read_csv(source, dtype=str).fillna("").set_index("report_id")
    rows = {}
    for root in (ElementTree.parse(path) for path in source.rglob("*.xml")):
        row = {part.attrib["Label"].lower(): part.text or "" for part in root.iter("AbstractText")}
        rows[next(root.iter("uId")).attrib["id"]] = row | {
            "mesh": ";".join(own.text or "" for own in root.iter("major"))
        }
    ids = [id_ for id_ in (DATA / "openi_ids.txt").read_text().split() if id_ in rows]
    return pd.DataFrame.from_dict(rows, orient="index").loc[ids].rename_axis("report_id")


def codes_by_label(reports: pd.DataFrame, label_set: str) -> dict[str, pd.Series]:
    """For each label that the codes can score, each report's codes for it, unless they leave it open."""
    codes = reports["mesh"].map(lambda mesh: re.sub(r"\s*([/;])\s*", r"\1", mesh.strip().lower()).split(";"))

    def matching(pattern: str) -> pd.Series:
        return codes.map(lambda own: [code for code in own if pattern and re.search(pattern, code)])

    found = {}
    for rule in pd.read_csv(DATA / "mesh_to_labels.csv").fillna("").query("label_set == @label_set").itertuples():
        positive = matching(rule.positive)
        found[rule.label] = positive[positive.map(bool) | ~matching(rule.unscored).map(bool)]
    return found
