"""Every figure of docs/accuracy.md.

python benchmarks/accuracy.py OPENI [--peer NAME=LABELS.csv] [--findings-peer NAME=LABELS.csv] [--other TABLE.csv]
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from details import detail_accuracies
from openi import DATA, HELP, SECTIONS, codes_by_label, read_openi

import hilum
from hilum.extraction import make_extractor
from hilum.extraction.scoring import score_extractions
from hilum.extraction.training.corpus import read_corpus
from hilum.ontology import Linker, load_ontology

SETS = ["chexpert", "zhang2023", "wu2020", "nih14"]
EXTRACTORS = ["bert", "lexicon"]


def f1(called: np.ndarray, true: np.ndarray) -> float:
    return 2 * (called & true).sum() / (called.sum() + true.sum())


def micro_f1(labels: pd.DataFrame, codes: dict[str, pd.Series]) -> str:
    """With uncertain cells read as positive and as negative. The coders recorded only some hedged findings."""
    matrix = labels.set_index("report_id")
    is_coded = pd.concat([label_codes.map(bool) for label_codes in codes.values()]).to_numpy()
    cells = pd.concat([matrix[label].reindex(label_codes.index) for label, label_codes in codes.items()])
    is_present = cells.isin([1]).to_numpy(bool)
    is_uncertain = cells.isin([-1]).to_numpy(bool)
    as_positive = f1(is_present | is_uncertain, is_coded)
    as_negative = f1(is_present, is_coded)
    without_uncertain = f1(is_present, is_coded & ~is_uncertain)
    return (
        f"{max(as_positive, as_negative):.3f} (uncertain as positive {as_positive:.3f}, as negative {as_negative:.3f}; "
        f"{(is_uncertain & is_coded).sum()} of {is_uncertain.sum()} uncertain cells are coded; "
        f"without them {without_uncertain:.3f})"
    )


def share_of_cases(path: Path, extractor: str) -> str:
    """The share of a file's cases whose cell is one of those that it accepts."""
    cases = pd.read_csv(path, dtype=str)
    correct = 0
    for label_set, set_cases in cases.groupby("label_set"):
        labels = hilum.label(set_cases["text"].tolist(), labels=label_set, extractor=extractor)
        cells = labels.astype("string").fillna("empty")
        for row, case in enumerate(set_cases.itertuples()):
            if cells.loc[row, case.label] in case.accepted.split():
                correct += 1
    return f"{correct / len(cases):.3f} of {len(cases)}"


def read_peers(arguments: list[str]) -> dict[str, pd.DataFrame]:
    """From NAME=LABELS.csv."""
    peers = {}
    for argument in arguments:
        name, path = argument.split("=", 1)
        peers[name] = pd.read_csv(path)
    return peers


def score_whole_reports(reports: pd.DataFrame, peers: dict[str, pd.DataFrame]) -> None:
    for label_set in SETS:
        codes = codes_by_label(reports, label_set)
        for extractor in EXTRACTORS:
            labels, evidence = hilum.label(reports[SECTIONS], labels=label_set, extractor=extractor, evidence=True)
            print(f"{label_set}, {extractor}: F1 {micro_f1(labels, codes)}; {detail_accuracies(evidence, codes)}")
    for name, labels in peers.items():
        print(f"chexpert, {name}: F1 {micro_f1(labels, codes_by_label(reports, 'chexpert'))}")


def score_findings_alone(reports: pd.DataFrame, peers: dict[str, pd.DataFrame]) -> None:
    """On the reports that every peer has labelled."""
    for labels in peers.values():
        reports = reports[reports.index.isin(labels["report_id"])]
    codes = codes_by_label(reports, "chexpert")
    ours = {name: hilum.label(reports[["findings"]], labels="chexpert", extractor=name) for name in EXTRACTORS}
    for name, labels in (ours | peers).items():
        print(f"{len(reports)} findings, {name}: F1 {micro_f1(labels, codes)}")


def score_other_texts(path: Path) -> None:
    """The table lists the labels that are 1, so an uncertain cell counts as negative."""
    table = pd.read_csv(path, dtype=str).fillna("")
    present = table["present"].str.get_dummies(";").astype(bool)
    debatable = table["debatable"].str.get_dummies(";").astype(bool)
    for extractor in EXTRACTORS:
        labels = hilum.label(table["text"].tolist(), labels="chexpert", extractor=extractor)
        called = labels.drop(columns=["report_id", "No Finding"]).isin([1]).reset_index(drop=True)
        is_scored = ~debatable.reindex(columns=called.columns, fill_value=False).to_numpy(bool)
        true = present.reindex(columns=called.columns, fill_value=False).to_numpy(bool)
        print(f"{path.name}, {extractor}: F1 {f1(called.to_numpy(bool) & is_scored, true & is_scored):.3f}")


def score_sentences() -> None:
    linker = Linker(load_ontology())
    references = read_corpus("test")
    texts = [sentence.text for sentence in references]
    for extractor in EXTRACTORS:
        scores = score_extractions(make_extractor(extractor, linker).extract(texts), references)
        print(f"test sentences, {extractor}:", ", ".join(f"{name} {score:.3f}" for name, score in scores.items()))
        print(f"unseen cases, {extractor}: {share_of_cases(DATA / 'unseen_cases.csv', extractor)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("openi", type=Path, help=HELP)
    parser.add_argument("--peer", action="append", default=[], help="labels made from findings and impression")
    parser.add_argument("--findings-peer", action="append", default=[], help="labels made from the findings alone")
    other_help = "texts with `chexpert` labels, in the columns text, present and debatable, with ; between labels"
    parser.add_argument("--other", type=Path, action="append", default=[], help=other_help)
    options = parser.parse_args()
    reports = read_openi(options.openi)
    score_whole_reports(reports, read_peers(options.peer))
    if options.findings_peer:
        score_findings_alone(reports, read_peers(options.findings_peer))
    for path in options.other:
        score_other_texts(path)
    score_sentences()


if __name__ == "__main__":
    main()
