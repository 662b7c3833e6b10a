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
from openi import HELP, read_openi
from pages import time_pages
from timing import HILUM, large_corpus, timed, timed_call

import hilum
from hilum.captioning.index import Index
from hilum.curation import Action, Change
from hilum.datasets import Dataset
from hilum.workspace import Curation

HERE = Path(__file__).parent.resolve()
LARGE, ARCHIVE, CAPTIONED = 30_000, 342_126, 74_000
COUNT = "MATCH (f:Finding {side: 'right'})-[:INSTANCE_OF]->(d:Disorder) RETURN d.id AS disorder, count(*) AS findings"


def against_peers(reports: pd.DataFrame, medspacy: str | None) -> None:
    reports.to_csv("openi.csv")
    large_corpus(reports, LARGE).to_csv("large.csv", index=False)
    for file in ("openi.csv", "large.csv"):
        peer = timed(f"{file}, medspaCy", medspacy, HERE / "peer_medspacy.py", file, "peer.csv") if medspacy else None
        seconds = {
            own: timed(f"{file}, {own}", HILUM, "label", file, "--labels", "chexpert", "--extractor", own, peer=peer)
            for own in ("bert", "lexicon")
        }
    rate = float(subprocess.check_output([sys.executable, HERE / "peer_bert_base.py", "large.csv"]))
    print(
        f"large.csv, BERT-base: {rate:.1f} reports a second; hilum is {LARGE / seconds['bert'] / rate:.0f} times that"
    )
    timed("hilum --help", HILUM, "--help")
    texts = iter((reports["findings"] + " " + reports["impression"]).tolist())
    hilum.label(next(texts))
    timed_call("a warm hilum.label() of one new report", lambda: hilum.label(next(texts)), 200)


def in_a_workspace(reports: pd.DataFrame, size: int) -> None:
    table, name = large_corpus(reports, size + 100), f"site{size}"
    table[:size].to_csv("reports.csv", index=False)
    table[size:].to_csv("more.csv", index=False)
    site, dataset = ["-w", name], Path(f"{name}-set")
    hilum.Workspace.init(name)
    timed("add", HILUM, "add", "reports.csv", *site)
    timed("add 100 more", HILUM, "add", "more.csv", *site)
    timed("query", HILUM, "query", COUNT, *site)
    timed("labels", HILUM, "labels", *site)
    timed("export", HILUM, "export", dataset, *site, "--min-subjects", "1")
    timed("export --with-text", HILUM, "export", f"{dataset}-text", *site, "--min-subjects", "1", "--with-text")
    timed("diff", HILUM, "diff", dataset, f"{dataset}-text")
    timed("evaluate, labels", HILUM, "evaluate", dataset / "labels.csv", dataset / "labels.csv")
    guesses = hilum.load_dataset(dataset).set_index("report_id")[Dataset(dataset).columns].fillna(0)
    (0.2 * guesses + 0.8 * np.random.default_rng(0).random(guesses.shape)).round(6).to_csv("guesses.csv")
    timed("evaluate, probabilities", HILUM, "evaluate", "guesses.csv", dataset, "--html", "page.html")
    timed("caption, rules", HILUM, "caption", dataset / "labels.csv")
    timed("caption, retrieval", HILUM, "caption", dataset / "labels.csv", "--from", f"{dataset}-text")
    time_pages(hilum.Workspace(name))


def in_neo4j(reports: pd.DataFrame, address: str) -> None:
    table, site = large_corpus(reports, LARGE + 100), ["-w", "served"]
    table[:LARGE].to_csv("reports.csv", index=False)
    table[LARGE:].to_csv("more.csv", index=False)
    workspace = hilum.Workspace.init("served", graph=address)
    timed("Neo4j: add", HILUM, "add", "reports.csv", *site)
    timed("Neo4j: add 100 more", HILUM, "add", "more.csv", *site)
    timed("Neo4j: query", HILUM, "query", COUNT, *site)
    timed("Neo4j: labels", HILUM, "labels", *site)
    workspace.move("embedded")  # which empties the database


def an_archive(reports: pd.DataFrame) -> None:
    large_corpus(reports, ARCHIVE).to_csv("archive.csv", index=False)
    workspace, site = hilum.Workspace.init("archive"), ["-w", "archive"]
    timed("add", HILUM, "add", "archive.csv", *site)
    timed("labels", HILUM, "labels", *site)
    timed("export", HILUM, "export", "archive-set", *site)
    workspace.export(
        "captioned", with_text=True, where=f"MATCH (r:Report) RETURN r.id ORDER BY r.id LIMIT {CAPTIONED * 10 // 7}"
    )

    def index_all() -> None:
        index = Index(dataset := Dataset("captioned"), dataset.columns)
        typical = [index.most_typical(group) for group in index.groups.values()]
        largest = max(map(len, index.groups.values()))
        print(f"{len(index.texts):,} training reports of {len(typical):,} codes, {largest:,} in the largest")

    timed_call("the retrieval index", index_all)
    workspace.reviewers.add("benchmark")
    for cluster, phrase in (("blunted_costophrenic_angle", "blunting"), ("pleural_effusion", "effusion")):
        move = Change(action=Action.MOVE, cluster=cluster, target="pleural_thickening", phrases=(phrase,))
        Curation(workspace).propose("benchmark", move)
        timed(f"labels, after moving '{phrase}'", HILUM, "labels", *site)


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
        for size in (LARGE // 10, LARGE) if "workspace" in options.parts else ():
            in_a_workspace(reports, size)
        if options.neo4j:
            in_neo4j(reports, options.neo4j)
        if "archive" in options.parts:
            an_archive(reports)


if __name__ == "__main__":
    main()
