"""Every figure of docs/accuracy.md.

python benchmarks/accuracy.py OPENI [--peer NAME=LABELS.csv] [--findings-peer NAME=LABELS.csv]
"""

import argparse
from pathlib import Path

import pandas as pd
from openi import DATA, HELP, codes_by_label, read_openi

import hilum
from hilum.extraction import make_extractor
from hilum.extraction.scoring import score_extractions
from hilum.extraction.training.corpus import read_corpus
from hilum.ontology import Linker, load_ontology

SETS, EXTRACTORS = ["chexpert", "zhang2023", "wu2020", "nih14"], ["bert", "lexicon"]


def micro_f1(labels: pd.DataFrame, codes: dict[str, pd.Series]) -> str:
    """With uncertain cells read as positive and as negative. The coders recorded only some hedged findings."""
    cells = labels.set_index("report_id")
    truth = pd.concat([own.map(bool) for own in codes.values()]).to_numpy()
    called = pd.concat([cells[label].reindex(own.index) for label, own in codes.items()])
    scores = [
        2 * (yes & truth).sum() / (yes.sum() + truth.sum())
        for yes in (called.isin(positive).to_numpy(bool) for positive in ([1, -1], [1]))
    ]
    hedged, firm = (called.isin([value]).to_numpy(bool) for value in (-1, 1))
    return (
        f"{max(scores):.3f} (uncertain as positive {scores[0]:.3f}, as negative {scores[1]:.3f}; "
        f"{(hedged & truth).sum()} of {hedged.sum()} uncertain cells are coded; "
        f"without them {2 * (firm & truth).sum() / (firm.sum() + (truth & ~hedged).sum()):.3f})"
    )


def side_accuracy(evidence: pd.DataFrame, codes: dict[str, pd.Series]) -> str:
    """Over the cells that both hilum and the codes call positive, and for which the codes give a side."""

    def side(words: set[str]) -> str | None:
        sides = words & {"left", "right", "bilateral"}
        return "bilateral" if len(sides) > 1 else next(iter(sides), None)

    ours = evidence[evidence["value"] != 0].groupby(["label", "report_id"])["side"].agg(set).to_dict()
    right = [
        side(ours[label, report_id]) == coded
        for label, reports in codes.items()
        for report_id, own in reports.items()
        if (label, report_id) in ours and (coded := side(set("/".join(own).split("/"))))
    ]
    return f"{sum(right) / len(right):.3f} of {len(right)}"


def share_of_cases(path: Path, extractor: str) -> str:
    cases, right = pd.read_csv(path, dtype=str), 0
    for label_set, own in cases.groupby("label_set"):
        labels = (
            hilum.label(own["text"].tolist(), labels=label_set, extractor=extractor).astype("string").fillna("empty")
        )
        right += sum(labels.loc[row, case.label] in case.accepted.split() for row, case in enumerate(own.itertuples()))
    return f"{right / len(cases):.3f} of {len(cases)}"


def read_peers(named: list[str]) -> dict[str, pd.DataFrame]:
    return {name: pd.read_csv(path) for name, path in (own.split("=", 1) for own in named)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("openi", type=Path, help=HELP)
    parser.add_argument("--peer", action="append", default=[], help="labels made from findings and impression")
    parser.add_argument("--findings-peer", action="append", default=[], help="labels made from the findings alone")
    options = parser.parse_args()
    reports = read_openi(options.openi)
    texts = reports[["findings", "impression"]]

    for label_set in SETS:
        codes = codes_by_label(reports, label_set)
        for extractor in EXTRACTORS:
            labels, evidence = hilum.label(texts, labels=label_set, extractor=extractor, evidence=True)
            print(f"{label_set}, {extractor}: F1 {micro_f1(labels, codes)}; side {side_accuracy(evidence, codes)}")
    for name, labels in read_peers(options.peer).items():
        print(f"chexpert, {name}: F1 {micro_f1(labels, codes_by_label(reports, 'chexpert'))}")

    if peers := read_peers(options.findings_peer):
        shared = reports[reports.index.isin(set.intersection(*(set(own["report_id"]) for own in peers.values())))]
        ours = {name: hilum.label(shared[["findings"]], labels="chexpert", extractor=name) for name in EXTRACTORS}
        for name, labels in (ours | peers).items():
            print(f"{len(shared)} findings, {name}: F1 {micro_f1(labels, codes_by_label(shared, 'chexpert'))}")

    linker, test = Linker(load_ontology()), read_corpus("test")
    for extractor in EXTRACTORS:
        scores = score_extractions(make_extractor(extractor, linker).extract([own.text for own in test]), test)
        print(f"test sentences, {extractor}:", ", ".join(f"{name} {f1:.3f}" for name, f1 in scores.items()))
        print(f"unseen cases, {extractor}: {share_of_cases(DATA / 'unseen_cases.csv', extractor)}")


if __name__ == "__main__":
    main()
