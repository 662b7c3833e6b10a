"""Every figure of docs/speed.md: `make bench OPENI=…`.

python benchmarks/speed.py OPENI [--medspacy PYTHON] [--neo4j neo4j://HOST] [--parts peers workspace archive]
"""

import argparse
import os
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import numpy as np
import pandas as pd
from large_corpus import large_corpus
from openi import HELP, read_openi, whole_texts
from pages import time_pages
from timing import HILUM, timed, timed_call

import hilum
from hilum.captioning.training_reports import TrainingReports
from hilum.datasets import Dataset
from hilum.ontology.changes import Action, Change

HERE = Path(__file__).parent.resolve()
# Numbers of reports.
SMALL = 3_000
LARGE = 30_000
ARCHIVE = 342_126
ADDED_LATER = 100
CAPTIONED = 74_000 * 10 // 7  # so that 74,000 are in the training split
WARM_CALLS = 200
COUNT = "MATCH (f:Finding {side: 'right'})-[:INSTANCE_OF]->(d:Disorder) RETURN d.id AS disorder, count(*) AS findings"


def against_peers(reports: pd.DataFrame, medspacy: str | None) -> None:
    reports.to_csv("openi.csv")
    large_corpus(reports, LARGE).to_csv("large.csv", index=False)
    time_labeling("openi.csv", medspacy)
    large_seconds = time_labeling("large.csv", medspacy)
    peer_rate = float(subprocess.check_output([sys.executable, HERE / "peer_bert_base.py", "large.csv"]))
    ratio = LARGE / large_seconds / peer_rate
    print(f"large.csv, BERT-base: {peer_rate:.1f} reports a second; hilum is {ratio:.0f} times that")
    timed("hilum --help", HILUM, "--help")
    texts = iter(whole_texts(reports))
    hilum.label(next(texts))
    timed_call("a warm hilum.label() of one new report", lambda: hilum.label(next(texts)), WARM_CALLS)


def time_labeling(file: str, medspacy: str | None) -> float:
    """Time medspaCy and both extractors. Returns the seconds that the BERT took."""
    peer_seconds = None
    if medspacy:
        peer_seconds = timed(f"{file}, medspaCy", medspacy, HERE / "peer_medspacy.py", file, "peer.csv")
    command = [HILUM, "label", file, "--labels", "chexpert", "--extractor"]
    bert_seconds = timed(f"{file}, bert", *command, "bert", peer=peer_seconds)
    timed(f"{file}, lexicon", *command, "lexicon", peer=peer_seconds)
    return bert_seconds


def time_adding_and_querying(reports: pd.DataFrame, size: int, site: hilum.Workspace, prefix: str = "") -> None:
    table = large_corpus(reports, size + ADDED_LATER)
    table[:size].to_csv("reports.csv", index=False)
    table[size:].to_csv("more.csv", index=False)
    timed(f"{prefix}add", HILUM, "add", "reports.csv", "-w", site.path)
    timed(f"{prefix}add {ADDED_LATER} more", HILUM, "add", "more.csv", "-w", site.path)
    timed(f"{prefix}query", HILUM, "query", COUNT, "-w", site.path)
    timed(f"{prefix}labels", HILUM, "labels", "-w", site.path)


def in_a_workspace(reports: pd.DataFrame, size: int) -> None:
    site = hilum.Workspace.init(f"site{size}")
    time_adding_and_querying(reports, size, site)
    dataset = Path(f"site{size}-set")
    with_text = Path(f"site{size}-set-text")
    labels = dataset / "labels.csv"
    timed("export", HILUM, "export", dataset, "-w", site.path, "--min-subjects", "1")
    timed("export --with-text", HILUM, "export", with_text, "-w", site.path, "--min-subjects", "1", "--with-text")
    timed("diff", HILUM, "diff", dataset, with_text)
    timed("evaluate, labels", HILUM, "evaluate", labels, labels)
    made_up_probabilities(dataset).to_csv("guesses.csv")
    timed("evaluate, probabilities", HILUM, "evaluate", "guesses.csv", dataset, "--html", "page.html")
    timed("caption, rules", HILUM, "caption", labels)
    timed("caption, retrieval", HILUM, "caption", labels, "--from", with_text)
    time_pages(site)


def made_up_probabilities(dataset: Path) -> pd.DataFrame:
    """Those of a weak classifier: a fifth is the truth, and the rest is noise."""
    truth = hilum.load_dataset(dataset).set_index("report_id")[Dataset(dataset).columns].fillna(0)
    noise = np.random.default_rng(0).random(truth.shape)
    return (0.2 * truth + 0.8 * noise).round(6)


def in_neo4j(reports: pd.DataFrame, address: str) -> None:
    site = hilum.Workspace.init("served", graph=address)
    time_adding_and_querying(reports, LARGE, site, prefix="Neo4j: ")
    site.move("embedded")  # which empties the database


def in_an_archive(reports: pd.DataFrame) -> None:
    large_corpus(reports, ARCHIVE).to_csv("archive.csv", index=False)
    site = hilum.Workspace.init("archive")
    timed("add", HILUM, "add", "archive.csv", "-w", site.path)
    timed("labels", HILUM, "labels", "-w", site.path)
    timed("export", HILUM, "export", "archive-set", "-w", site.path)
    site.export("captioned", with_text=True, where=f"MATCH (r:Report) RETURN r.id ORDER BY r.id LIMIT {CAPTIONED}")
    timed_call("the retrieval index", lambda: find_typical_reports(Dataset("captioned")))
    site.reviewers.add("benchmark")
    for cluster, phrase in (("blunted_costophrenic_angle", "blunting"), ("pleural_effusion", "effusion")):
        move = Change(action=Action.MOVE, cluster=cluster, target="pleural_thickening", phrases=(phrase,))
        site.curation.propose("benchmark", move)
        timed(f"labels, after moving '{phrase}'", HILUM, "labels", "-w", site.path)


def find_typical_reports(dataset: Dataset) -> None:
    training = TrainingReports(dataset, dataset.columns)
    groups = training.by_code.values()
    typical = [training.most_typical(group) for group in groups]
    largest = max(len(group) for group in groups)
    print(f"{len(training.texts):,} training reports of {len(typical):,} codes, {largest:,} in the largest")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("openi", type=Path, help=HELP)
    parser.add_argument("--medspacy", type=os.path.abspath, help="a Python that has medspaCy; see peer_medspacy.py")
    parser.add_argument("--neo4j", help="an empty database, with NEO4J_PASSWORD set")
    parser.add_argument("--parts", nargs="*", default=["peers", "workspace", "archive"])
    options = parser.parse_args()
    reports = read_openi(options.openi)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        if "peers" in options.parts:
            against_peers(reports, options.medspacy)
        if "workspace" in options.parts:
            in_a_workspace(reports, SMALL)
            in_a_workspace(reports, LARGE)
        if options.neo4j:
            in_neo4j(reports, options.neo4j)
        if "archive" in options.parts:
            in_an_archive(reports)


if __name__ == "__main__":
    main()
