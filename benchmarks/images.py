"""The figures of docs/classifiers.md and docs/captions.md.

python benchmarks/images.py OPENI IMAGES WORK [--recipes quick quick-mean zhang2023 wu2020 vgg16]

IMAGES is a table of report_id and image, with one frontal radiograph of each report. WORK is a folder that keeps the
dataset and the models, so that a run can be resumed.
"""

import argparse
from pathlib import Path

import pandas as pd
from openi import HELP, SECTIONS, codes_by_label, read_openi
from sklearn.metrics import roc_auc_score
from timing import HILUM, timed

import hilum

FEWEST_POSITIVES = 21
TEST_FOLD = -1  # the test split has no fold of its own
# The papers' recipes, at a size and length that a CPU can manage.
RECIPE_OPTIONS = {
    "quick": "",
    "quick-mean": "--set pooling=mean",
    "zhang2023": "--size 128 --epochs 3 --learning-rate 5e-4",
    "wu2020": "--size 128 --epochs 3 --learning-rate 1e-4 --set schedule=cosine",
    "vgg16": "--size 128 --epochs 3 --learning-rate 5e-5 --set schedule=cosine",
}


def against_codes(predictions: pd.DataFrame, reports: pd.DataFrame, dataset: Path) -> pd.Series:
    """Each label's AUC against the MeSH codes, which no classifier has learnt from."""
    folds = pd.read_csv(dataset / "labels.csv", index_col="report_id")["fold"].fillna(TEST_FOLD)
    # By rank within each fold, since each fold's heads have a scale of their own.
    ranks = predictions.set_index("report_id").drop(columns="image").groupby(folds).rank(pct=True)
    areas = {}
    for label, codes in codes_by_label(reports.loc[predictions["report_id"]], "chexpert").items():
        is_coded = codes.map(bool)
        if is_coded.sum() >= FEWEST_POSITIVES:
            areas[label] = roc_auc_score(is_coded, ranks[label][codes.index])
    return pd.Series(areas)


def print_caption_scores(heading: str, table: Path, dataset: Path) -> None:
    scores = hilum.score_captions(table, dataset)
    print(heading)
    print(scores.round(3).to_string())


def train_and_test(recipe: str, dataset: Path, model: Path, predictions: Path) -> None:
    if not (model / "model.json").exists():
        base_recipe, _, _ = recipe.partition("-")
        recipe_options = RECIPE_OPTIONS[recipe].split()
        timed(f"train {recipe}", HILUM, "train", dataset, "-o", model, "--recipe", base_recipe, *recipe_options)
    timed(f"predict the test split, {recipe}", HILUM, "predict", model, dataset, "-o", predictions)
    losses = pd.read_csv(model / "history.csv").groupby("epoch")["loss"].mean()
    print("loss by epoch", losses.round(3).tolist())
    scores = hilum.evaluate(predictions, dataset).scores.set_index("label")
    print(scores.loc[["Cardiomegaly"], ["tp", "fn", "auc", "auc_low", "auc_high"]].round(3))


def print_unseen_areas(reports: pd.DataFrame, dataset: Path, model: Path, predictions: Path) -> None:
    """For the quick recipe, which also predicts its training images, out of fold."""
    unseen = pd.concat([pd.read_csv(model / "out_of_fold.csv"), pd.read_csv(predictions)], ignore_index=True)
    areas = against_codes(unseen, reports, dataset)
    print(f"{len(unseen):,} images, each by heads that had not seen it: mean AUC {areas.mean():.3f}")
    print(areas.round(2))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("openi", type=Path, help=HELP)
    parser.add_argument("images", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--recipes", nargs="+", default=list(RECIPE_OPTIONS))
    options = parser.parse_args()
    reports = read_openi(options.openi)
    dataset = options.work / "dataset"
    if not dataset.exists():
        site = hilum.Workspace.init(options.work / "site")
        site.add(reports[SECTIONS], images=options.images, own_patients=True)
        site.export(dataset, labels="chexpert", min_subjects=10, with_text=True)
    print_caption_scores("captions from the true labels", dataset / "labels.csv", dataset)
    for recipe in options.recipes:
        model = options.work / recipe
        predictions = options.work / f"{recipe}.csv"
        train_and_test(recipe, dataset, model, predictions)
        if recipe.startswith("quick"):
            print_unseen_areas(reports, dataset, model, predictions)
            print_caption_scores("captions from its calls", predictions, dataset)


if __name__ == "__main__":
    main()
