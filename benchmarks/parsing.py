"""The figures of docs/parsing.md.

python benchmarks/parsing.py OPENI [--chest TABLE COLUMN] [--other TABLE COLUMN]
"""

import argparse
from collections import Counter
from pathlib import Path

import pandas as pd
from accuracy import EXTRACTORS, share_of_cases
from layouts import LAYOUTS, SECTIONS
from openi import DATA, HELP, read_openi

import hilum

UNMENTIONED = 9


def cells_of(reports: pd.DataFrame | list[str]) -> pd.DataFrame:
    labels = hilum.label(reports, labels="chexpert")
    return labels.drop(columns="report_id").fillna(UNMENTIONED).reset_index(drop=True)


def compare_layouts(reports: pd.DataFrame) -> None:
    """Against the labels of the same reports as a table with a column for each section."""
    reference = cells_of(reports)
    filled = (reference != UNMENTIONED).sum().sum()
    for name, lay_out in LAYOUTS.items():
        cells = cells_of([lay_out(report) for report in reports.to_dict("records")])
        differs = cells != reference
        false_normals = (differs["No Finding"] & (cells["No Finding"] == 1)).sum()
        print(f"{name}: {differs.sum().sum() / filled:.2%} of cells change; false normals: {false_normals}")


def count_statuses(name: str, reports: pd.DataFrame | list[str]) -> None:
    flagged = hilum.label(reports).attrs["flagged"]
    print(f"{name}: {len(reports) - len(flagged)} of {len(reports)} read; flagged: {dict(Counter(flagged.values()))}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("openi", type=Path, help=f"{HELP}, with indication and comparison")
    table = {"nargs": 2, "action": "append", "default": [], "metavar": ("TABLE", "COLUMN")}
    parser.add_argument("--chest", **table, help="a CSV's column of texts about chest radiographs")
    parser.add_argument("--other", **table, help="a CSV's column of reports of other examinations")
    options = parser.parse_args()

    reports = read_openi(options.openi)[SECTIONS]
    compare_layouts(reports)
    count_statuses("Open-i", reports)
    for path, column in options.chest + options.other:
        count_statuses(f"{Path(path).name}, {column}", pd.read_csv(path)[column].tolist())
    for extractor in EXTRACTORS:
        print(f"unseen whole reports, {extractor}: {share_of_cases(DATA / 'unseen_reports.csv', extractor)}")


if __name__ == "__main__":
    main()
