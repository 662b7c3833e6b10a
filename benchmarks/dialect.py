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
from openi import HELP, codes_by_label, read_openi
from timing import timed_call

import hilum
from hilum.extraction.formats.markup import parse_markup

FRAMES = {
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
BEFORE, CORRECTED = ["", "[left|l] ", "[right|l] ", "[small|j] ", "[right|l] [basal|l] ", "[mild|j] "], 100


def dialect() -> pd.DataFrame:
    rows = [
        (label, cell, parse_markup(frame.format(f"{before}[{word}|{'-+?'[cell]}]")))
        for cell, frames in FRAMES.items()
        for frame, (label, word), before in product(frames, FINDINGS.items(), BEFORE)
    ]
    table = pd.DataFrame(random.Random(0).sample(rows, len(rows)), columns=["label", "cell", "sentence"])
    return table.assign(text=[own.text for own in table["sentence"]])


def errors(sentences: pd.DataFrame, site: Path) -> int:
    cells = hilum.label(sentences["text"], labels="chexpert", workspace=site).fillna(9)
    return sum(cells.at[row, label] != cell for row, label, cell in sentences[["label", "cell"]].itertuples())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("openi", type=Path, help=HELP)
    reports, sentences = read_openi(parser.parse_args().openi), dialect()
    seen, further = sentences[:CORRECTED], sentences[CORRECTED:]
    with tempfile.TemporaryDirectory() as folder:
        site = hilum.Workspace.init(folder)

        def measure(when: str) -> None:
            labels = hilum.label(reports[["findings", "impression"]], labels="chexpert", workspace=folder)
            print(f"{when}: {errors(further, Path(folder))} errors in {len(further)} further sentences")
            print(f"{when}: F1 on Open-i {micro_f1(labels, codes_by_label(reports, 'chexpert'))}")

        site.add(seen["text"].tolist(), own_patients=True)
        measure("before")
        site.reviewers.add("reader")
        desk = site.review.open(site.review.create("dialect", readers=["reader"], size=CORRECTED).name)
        for number, sentence in enumerate(seen["sentence"], 1):
            desk.correct("reader", str(number), sentence)
        learnt = []
        timed_call("fine-tuning", lambda: learnt.append(site.finetune()))
        print(learnt[0].scores.round(3), f"better: {learnt[0].is_better}", sep="\n")
        site.reread(model=learnt[0].model)
        measure("after")


if __name__ == "__main__":
    main()
