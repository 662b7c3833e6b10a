"""The figures of docs/scoring.md.

python benchmarks/scoring.py OPENI [--chexbert LABELS] [--parts agreement rewording errors speed]

LABELS is a table of report_id and the 14 labels that CheXbert gave each report's findings section.
"""

import argparse
import random
import resource
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from openi import DATA, HELP, read_openi, whole_texts
from report_edits import ERRORS, reworded
from sacrebleu import BLEU
from scipy.stats import kendalltau
from timing import HILUM

import hilum
from hilum.scoring.nearness import dice

RANDOM_PAIRS = 10_000
TIMED_PAIRS = 3_000
SENTENCE_BLEU = BLEU(lowercase=True, effective_order=True)
PARTS = ["agreement", "rewording", "errors", "speed"]


def print_agreement(heading: str, texts: pd.Series, mesh: pd.Series, chexbert: pd.DataFrame | None = None) -> None:
    """Kendall's tau-b of each score with the F1 of two reports' MeSH headings, over random pairs of reports."""
    pairs = np.random.default_rng(1).choice(texts.index, (RANDOM_PAIRS, 2))
    pairs = pairs[pairs[:, 0] != pairs[:, 1]]
    first, second = pairs.T

    def set_f1s(sets: pd.Series) -> list[float]:
        return list(map(dice, sets[first], sets[second]))

    scores = hilum.score(texts[first].tolist(), texts[second].tolist()).per_report
    scores = scores[["finding_f1", "graph_f1", "label_f1"]].fillna(0)
    scores["bleu"] = [SENTENCE_BLEU.sentence_score(texts[one], [texts[other]]).score for one, other in pairs]
    if chexbert is not None:
        scores["chexbert"] = set_f1s(chexbert.apply(lambda row: frozenset(row.index[row.abs() == 1]), axis=1))
    headings = mesh.map(lambda codes: frozenset(code.split("/")[0].strip() for code in codes.split(";")))
    by_coders = set_f1s(headings)
    taus = scores.apply(lambda column: kendalltau(column, by_coders).statistic)
    print(f"tau, {heading}, {len(texts):,} reports: {taus.round(3).to_dict()}")


def print_rewording(texts: list[str]) -> None:
    rng = random.Random(0)
    rewritten = pd.read_csv(DATA / "reworded_reports.csv")
    trials = {
        "abnormal reports with synonyms and a repeated sentence": ([reworded(text, rng) for text in texts], texts),
        "short reports, written again": (rewritten["reworded"].tolist(), rewritten["text"].tolist()),
    }
    for heading, (generated, reference) in trials.items():
        f1s = hilum.score(generated, reference).per_report["finding_f1"].dropna()
        print(f"{len(f1s):,} {heading}: mean finding F1 {f1s.mean():.3f}, and {(f1s >= 0.95).mean():.1%} have 0.95")


def print_errors(texts: list[str], mesh: list[str]) -> None:
    for edit in ERRORS:
        rng = random.Random(0)
        edited = [(edit(text, codes.lower(), rng), text) for text, codes in zip(texts, mesh, strict=True)]
        generated, reference = zip(*(pair for pair in edited if pair[0]), strict=True)
        scores = hilum.score(generated, reference).per_report.dropna()
        is_lower = scores["finding_f1"] < 1
        is_named = is_lower & (scores[edit.__name__] > 0)
        print(f"{edit.__name__}, {len(scores):,} reports: lower {is_lower.mean():.1%}, and named {is_named.mean():.1%}")


def print_speed(texts: list[str]) -> None:
    """In CPU seconds of the whole command. A report is two real ones joined, since equal reports are read once."""
    rng = random.Random(0)
    joined = [" ".join(rng.sample(texts, 2)) for _ in range(2 * TIMED_PAIRS)]
    reference = joined[:TIMED_PAIRS]
    generated = [reworded(text, rng) for text in joined[TIMED_PAIRS:]]
    with tempfile.TemporaryDirectory() as folder:
        for name, reports in {"generated": generated, "reference": reference, "both": generated + reference}.items():
            pd.DataFrame({"text": reports}).to_csv(Path(folder, f"{name}.csv"), index=False)
        labeling = _cpu_seconds(folder, "label both.csv --labels chexpert -o labels.csv")
        scoring = _cpu_seconds(folder, "score generated.csv reference.csv -o scores.csv --per-report reports.csv")
    print(f"{TIMED_PAIRS:,} pairs: label {labeling:.1f} s, score {scoring:.1f} s, {scoring / labeling:.2f} times")


def _cpu_seconds(folder: str, arguments: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([HILUM, *arguments.split()], cwd=folder, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("openi", type=Path, help=HELP)
    parser.add_argument("--chexbert", type=Path)
    parser.add_argument("--parts", nargs="+", default=PARTS, choices=PARTS)
    options = parser.parse_args()
    reports = read_openi(options.openi)
    reports["text"] = whole_texts(reports)
    abnormal = reports[~reports["mesh"].isin(["normal", "No Indexing"])]
    if "agreement" in options.parts:
        print_agreement("findings and impression", abnormal["text"], abnormal["mesh"])
    if "agreement" in options.parts and options.chexbert:
        chexbert = pd.read_csv(options.chexbert, index_col="report_id")
        labelled = abnormal[abnormal.index.isin(chexbert.index)]
        print_agreement("findings only", labelled["findings"], labelled["mesh"], chexbert)
    if "rewording" in options.parts:
        print_rewording(abnormal["text"].tolist())
    if "errors" in options.parts:
        print_errors(abnormal["text"].tolist(), abnormal["mesh"].tolist())
    if "speed" in options.parts:
        print_speed(reports["text"].tolist())


if __name__ == "__main__":
    main()
