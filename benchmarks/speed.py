"""Every figure of docs/speed.md. Commands are timed as whole processes.

python benchmarks/speed.py OPENI [--medspacy PYTHON] [--neo4j neo4j://HOST]
"""

import argparse
import gc
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pandas as pd
from openi import HELP, read_openi

import hilum
from hilum.cli import OBJECTS_BETWEEN_COLLECTIONS
from hilum.curation import Action, Change
from hilum.extraction import split_sentences
from hilum.workspace import Curation

HILUM = Path(sys.executable).with_name("hilum")
NEW_LABEL = """
MATCH (f:Finding {side: 'right'})-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'pleural_effusion'})
RETURN f.id AS finding
"""


def timed(name: str, *command: object, peer_seconds: float | None = None) -> float:
    start = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        errors = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        sys.exit(errors.decode())
    ratio = f", {peer_seconds / seconds:.2f} times medspaCy's speed" if peer_seconds else ""
    print(f"{name}: {seconds:.1f} s, {usage.ru_maxrss / 1024:.0f} MB{ratio}", flush=True)
    return seconds


def large_corpus(reports: pd.DataFrame, size: int) -> pd.DataFrame:
    """Real reports again and again, with a date in half of the sentences, so that skipping repeats flatters nothing."""
    rng = random.Random(0)
    texts = (reports["findings"] + " " + reports["impression"]).tolist()
    split = [[text[start:end].rstrip(".") for start, end in split_sentences(text)] for text in texts]
    dates = pd.date_range("1950", "2025").strftime(" on %d %B %Y.").tolist()
    drawn = [
        [own + (rng.choice(dates) if rng.random() < 0.52 else ".") for own in rng.choice(split)] for _ in range(size)
    ]
    sentences = [sentence for report in drawn for sentence in report]
    print(f"{size:,} reports: {len(set(sentences)) / len(sentences):.0%} of their sentences are distinct")
    return pd.DataFrame({"report_id": range(size), "findings": map(" ".join, drawn), "impression": ""})


def time_curation(path: Path) -> None:
    """The work behind the review pages, without the browser's own drawing."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)  # as `hilum ui` does
    curation = Curation(hilum.Workspace(path))
    curation.workspace.reviewers.add("benchmark")

    def step(name: str, work: Callable[[], object]) -> None:
        start = time.perf_counter()
        work()
        print(f"{name}: {time.perf_counter() - start:.2f} s", flush=True)

    step("first page after a start", lambda: (curation.labelling(), curation.members()))
    step(
        "a click: the queue and a term's examples",
        lambda: (curation.queue("benchmark"), curation.examples("cardiomegaly", "cardiomegaly")),
    )
    for cluster, phrase in (("blunted_costophrenic_angle", "blunting"), ("pleural_effusion", "effusion")):
        change = Change(action=Action.MOVE, cluster=cluster, target="pleural_thickening", phrases=(phrase,))
        step(f"preview of moving '{phrase}'", lambda change=change: curation.preview(change))
        step(
            "  from deciding it to label counts",
            lambda change=change: (curation.propose("benchmark", change), curation.labelling()),
        )
        step("  and on to the next term", lambda: curation.queue("benchmark"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("openi", type=Path, help=HELP)
    parser.add_argument("--medspacy", help="a Python that has medspaCy; see peer_medspacy.py")
    parser.add_argument("--neo4j", help="an empty database, with NEO4J_PASSWORD set")
    parser.add_argument("--reports", type=int, default=30_000)
    options = parser.parse_args()
    reports = read_openi(options.openi)
    large = large_corpus(reports, options.reports + 200)

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        reports.to_csv(folder / "openi.csv")
        files = {"large": large[:-200], "embedded": large[-200:-100], "neo4j": large[-100:]}
        for own, table in files.items():
            table.to_csv(folder / f"{own}.csv", index=False)
        (folder / "new.cypher").write_text(NEW_LABEL)

        peer_command = [
            options.medspacy,
            Path(__file__).with_name("peer_medspacy.py"),
            folder / "openi.csv",
            folder / "peer.csv",
        ]
        peer = timed("medspaCy", *peer_command) if options.medspacy else None
        for extractor in ("bert", "lexicon"):
            label = ["label", folder / "openi.csv", "--extractor", extractor]
            timed(f"label {len(reports):,} reports, {extractor}", HILUM, *label, peer_seconds=peer)

        site, patients = ["-w", folder / "site"], ["--patient-column", "report_id"]
        timed("init", HILUM, "init", folder / "site")
        timed(f"add {options.reports:,} reports", HILUM, "add", folder / "large.csv", *site, *patients)
        for store in ["embedded", "neo4j"][: 2 if options.neo4j else 1]:
            if store == "neo4j":
                timed("move to Neo4j", HILUM, "move", options.neo4j, *site)
            timed(f"{store}: counts of a new label", HILUM, "labels", "--labels", folder / "new.cypher", *site)
            timed(f"{store}: counts of the 23 labels", HILUM, "labels", *site)
            timed(f"{store}: add 100 more", HILUM, "add", folder / f"{store}.csv", *site, *patients)
        if options.neo4j:
            timed("move back, and empty Neo4j", HILUM, "move", "embedded", *site)
        time_curation(folder / "site")


if __name__ == "__main__":
    main()
