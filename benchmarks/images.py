"""The figures of docs/classifiers.md and docs/captions.md.

python benchmarks/images.py OPENI IMAGES WORK [--recipes quick zhang2023 wu2020 vgg16]

IMAGES is a table of report_id and image, with one frontal radiograph of each report. WORK is a folder that keeps the
dataset and the models, so that a run can be resumed.
"""

import argparse
from pathlib import Path

import pandas as pd
from openi import HELP, codes_by_label, read_openi
from sklearn.metrics import roc_auc_score
from timing import HILUM, timed

import hilum

FEWEST_POSITIVES = 21
# The papers' recipes, at a size and length that a CPU can manage.
OPTIONS = {
    "quick": "",
    "zhang2023": "--size 128 --epochs 3 --learning-rate 5e-4",
    "wu2020": "--size 128 --epochs 3 --learning-rate 1e-4 --set schedule=cosine",
    "vgg16": "--size 128 --epochs 3 --learning-rate 5e-5 --set schedule=cosine",
}


def against_codes(predictions: pd.DataFrame, reports: pd.DataFrame, dataset: Path) -> pd.Series:
    """Each label's AUC against the MeSH codes, which no classifier has learnt from."""
    folds = pd.read_csv(dataset / "labels.csv", index_col="report_id")["fold"].fillna(-1)
    # By rank within each fold, since each fold's heads have a scale of their own.
    scores, found = predictions.set_index("report_id").drop(columns="image").groupby(folds).rank(pct=True), {}
    for label, codes in codes_by_label(reports.loc[predictions["report_id"]], "chexpert").items():
        if codes.map(bool).sum() >= FEWEST_POSITIVES:
            found[label] = roc_auc_score(codes.map(bool), scores[label][codes.index])
    return pd.Series(found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("openi", type=Path, help=HELP)
    parser.add_argument("images", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--recipes", nargs="+", default=list(OPTIONS))
    options = parser.parse_args()
    reports, dataset = read_openi(options.openi), options.work / "dataset"
    if not dataset.exists():
        site = hilum.Workspace.init(options.work / "site")
        site.add(reports[["findings", "impression"]], images=options.images, own_patients=True)
        site.export(dataset, labels="chexpert", min_subjects=10, with_text=True)
    print(
        "captions from the true labels",
        hilum.score_captions(dataset / "labels.csv", dataset).round(3).to_string(),
        sep="\n",
    )
    for recipe in options.recipes:
        model, tested = options.work / recipe, options.work / f"{recipe}.csv"
        if not (model / "model.json").exists():
            timed(f"train {recipe}", HILUM, "train", dataset, "-o", model, "--recipe", recipe, *OPTIONS[recipe].split())
        timed(f"predict the test split, {recipe}", HILUM, "predict", model, dataset, "-o", tested)
        print("loss by epoch", pd.read_csv(model / "history.csv").groupby("epoch")["loss"].mean().round(3).tolist())
        result = hilum.evaluate(tested, dataset)
        print(
            result.scores.set_index("label").loc[["Cardiomegaly"], ["tp", "fn", "auc", "auc_low", "auc_high"]].round(3)
        )
        if recipe == "quick":
            unseen = pd.concat([pd.read_csv(model / "out_of_fold.csv"), pd.read_csv(tested)], ignore_index=True)
            areas = against_codes(unseen, reports, dataset)
            print(
                f"{len(unseen):,} images, each by heads that had not seen it: mean AUC {areas.mean():.3f}",
                areas.round(2),
                sep="\n",
            )
            print("captions from its calls", hilum.score_captions(tested, dataset).round(3).to_string(), sep="\n")


if __name__ == "__main__":
    main()
