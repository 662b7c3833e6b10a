"""The time of a search on the Reports page, in docs/speed.md.

python benchmarks/search.py OPENI
"""

import argparse
import tempfile
import time
from pathlib import Path

import pandas as pd
from openi import HELP, SECTIONS, read_openi

import hilum
from hilum.curation.report_search import Search

REPORTS_A_PAGE = 20
SEARCHES = [
    Search(),
    Search(words="no"),
    Search(words='nodul "right upper"'),
    Search(id="17"),
    Search(label="pleural_effusion", value="absent"),
    Search(side="left", grade="mild"),
    Search(words="small", label="pleural_effusion", side="left", status="read"),
]


def time_searches(site: hilum.Workspace) -> None:
    """In CPU seconds, with all that the page asks for. The first also labels the reports."""
    for search in [Search(), *SEARCHES]:
        start = time.process_time()
        index = site.curation.reports()
        found = index.find(search, site.curation.hidden_from("anyone"))
        index.count_patients(found)
        index.excerpts(found[:REPORTS_A_PAGE], search)
        print(f"{time.process_time() - start:.2f} s for {len(found):,} reports: {search}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("openi", type=Path, help=HELP)
    parser.add_argument("--reports", type=int, default=30_000)
    options = parser.parse_args()
    # Copies are quick to read, and a search has to look at every one of them all the same.
    reports = read_openi(options.openi)[SECTIONS].sample(options.reports, replace=True, random_state=0)
    with tempfile.TemporaryDirectory() as folder:
        site = hilum.Workspace.init(folder, extractor="lexicon")
        site.add(pd.DataFrame(reports.to_numpy(), columns=SECTIONS), own_patients=True)
        time_searches(site)


if __name__ == "__main__":
    main()
