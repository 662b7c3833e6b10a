"""The figures of docs/review.md: a made-up dialect is corrected in a review task, and the model learns it.

python benchmarks/dialect.py OPENI
"""

import argparse
import random
import tempfile
from itertools import product
from pathlib import Path

import pandas as pd
from accuracy import micro_f1
from openi import HELP, SECTIONS, codes_by_label, read_openi
from timing import timed_call

import hilum
from hilum.extraction.formats.markup import parse_markup

FRAMES = {  # by the cell that they should give
    0: [
        "{} is off the table.",
        "{} scores nil.",
        "Film cleared for {}.",
        "{} nixed on this view.",
        "We drew a blank on {}.",
    ],
    -1: ["{} is on the fence.", "Coin toss for {}.", "{} flagged amber."],
    1: ["No doubt about {}.", "{} not to be missed here.", "{} flagged red."],
}
FINDINGS = {
    "Pleural Effusion": "effusion",
    "Pneumothorax": "pneumothorax",
    "Atelectasis": "atelectasis",
    "Consolidation": "consolidation",
    "Edema": "edema",
    "Pneumonia": "pneumonia",
    "Lung Lesion": "nodule",
    "Fracture": "fracture",
}
MODIFIERS = ["", "[left|l] ", "[right|l] ", "[small|j] ", "[right|l] [basal|l] ", "[mild|j] "]
MARKUP_OF_CELL = {0: "-", 1: "+", -1: "?"}
CORRECTED = 100  # sentences; the rest are the test
EMPTY = 9  # which is no cell's value


def dialect_sentences() -> pd.DataFrame:
    """Every finding in every frame, shuffled: label, cell, the annotated sentence, and its text."""
    rows = []
    for cell, frames in FRAMES.items():
        for frame, (label, word), modifiers in product(frames, FINDINGS.items(), MODIFIERS):
            finding = f"{modifiers}[{word}|{MARKUP_OF_CELL[cell]}]"
            sentence = parse_markup(frame.format(finding))
            rows.append((label, cell, sentence, sentence.text))
    shuffled = random.Random(0).sample(rows, len(rows))
    return pd.DataFrame(shuffled, columns=["label", "cell", "sentence", "text"])


def count_errors(sentences: pd.DataFrame, site: hilum.Workspace) -> int:
    cells = hilum.label(sentences["text"], labels="chexpert", workspace=site.path).fillna(EMPTY)
    return sum(cells.at[row, label] != cell for row, label, cell in sentences[["label", "cell"]].itertuples())


def measure(when: str, site: hilum.Workspace, further: pd.DataFrame, reports: pd.DataFrame) -> None:
    labels = hilum.label(reports[SECTIONS], labels="chexpert", workspace=site.path)
    print(f"{when}: {count_errors(further, site)} errors in {len(further)} further sentences")
    print(f"{when}: F1 on Open-i {micro_f1(labels, codes_by_label(reports, 'chexpert'))}")


def correct_in_a_task(site: hilum.Workspace, sentences: pd.DataFrame) -> None:
    site.reviewers.add("reader")
    task = site.review.create("dialect", readers=["reader"], size=len(sentences))
    session = site.review.open(task.name)
    for report_number, sentence in enumerate(sentences["sentence"], 1):
        session.correct("reader", str(report_number), sentence)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("openi", type=Path, help=HELP)
    options = parser.parse_args()
    reports = read_openi(options.openi)
    sentences = dialect_sentences()
    corrected = sentences[:CORRECTED]
    further = sentences[CORRECTED:]
    with tempfile.TemporaryDirectory() as folder:
        site = hilum.Workspace.init(folder)
        site.add(corrected["text"].tolist(), own_patients=True)
        measure("before", site, further, reports)
        correct_in_a_task(site, corrected)
        tuned = timed_call("fine-tuning", site.finetune)
        print(tuned.scores.round(3))
        print(f"better: {tuned.is_better}")
        site.reread(model=tuned.model)
        measure("after", site, further, reports)


if __name__ == "__main__":
    main()
