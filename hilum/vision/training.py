"""From a dataset to a saved classifier, step by step."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import torch
from torch import nn

from hilum.datasets import Dataset
from hilum.datasets.splits import TEST
from hilum.errors import InputError
from hilum.labeling import parse_label
from hilum.progress import Progress
from hilum.vision.backbones import explaining_size
from hilum.vision.calls import findings_that_rule_out
from hilum.vision.classifier import Classifier, make_member, make_stem
from hilum.vision.ensemble import assign_folds, train_ensemble
from hilum.vision.hardware import accelerator_for, has_gpu
from hilum.vision.held_out import HeldOut
from hilum.vision.input_cache import cache_inputs
from hilum.vision.loop import TrainingJob, seed_torch
from hilum.vision.model_files import ModelCard
from hilum.vision.output_folder import OutputFolder
from hilum.vision.recipe import Recipe, load_recipe
from hilum.vision.stages import READING_IMAGES, TRAINING, StageProgress


@dataclass(frozen=True, slots=True, kw_only=True)
class Trained:
    """A summary of a finished training."""

    scores: pd.DataFrame  # by label, on the images that were held out: positives, auc and threshold
    unlearnt: list[str]  # the labels that were no better than chance there, and so are never called
    history: pd.DataFrame  # member, epoch and loss
    recipe: Recipe
    images: int
    unreadable: list[str]  # the cause for each image that was left out
    is_main: bool  # of several processes, the one that saved the model


@dataclass(frozen=True, slots=True, kw_only=True)
class _Prepared:
    job: TrainingJob
    stem: nn.Module
    table: pd.DataFrame  # a row for each readable image outside the test split
    unreadable: list[str]


def choose_recipe(name: str | Path | None, overrides: Mapping[str, Any]) -> Recipe:
    """The named recipe, or else the one that suits this machine, with these values changed."""
    if not name:
        name = "zhang2023" if has_gpu() else "quick"
    recipe = load_recipe(name, overrides)
    recipe = replace(recipe, backbone=recipe.backbone.removeprefix("timm/"))  # as the hub names timm's models
    if recipe.network == "frozen":  # which trains on cached features, and not on images
        return replace(recipe, augment=False)
    return recipe


def train_classifier(
    dataset_path: Path, output_path: Path, recipe: Recipe, *, cache: Path | None, on_progress: StageProgress
) -> Trained:
    """The work of `hilum.train`, which documents it."""
    dataset = Dataset(dataset_path)
    output = OutputFolder(output_path)
    prepared = _prepare(dataset, output, recipe, cache or output.work_folder, partial(on_progress, READING_IMAGES))

    folds = assign_folds(prepared.table, recipe, dataset_path)
    ensemble = train_ensemble(
        prepared.job, prepared.stem, folds, work_folder=output.work_folder, on_progress=partial(on_progress, TRAINING)
    )
    probabilities = pd.DataFrame(ensemble.probabilities, columns=dataset.columns)
    ruled_out_by = findings_that_rule_out(_normal_labels(dataset), prepared.table[dataset.columns])
    held_out = HeldOut(prepared.table[ensemble.is_held_out], probabilities, recipe, ruled_out_by)

    accelerator = prepared.job.accelerator
    accelerator.wait_for_everyone()
    if accelerator.is_main_process:
        output.write_tables(held_out, seen=prepared.table, history=ensemble.history)
        classifier = Classifier(prepared.stem.cpu(), ensemble.members)
        card = ModelCard(
            **asdict(held_out.caller),
            members=len(ensemble.members),
            recipe=recipe,
            dataset=dataset.digest,
            encoder=classifier.encoder_settings,
        )
        output.finish(classifier, card)
    trained = Trained(
        scores=held_out.scores(),
        unlearnt=held_out.caller.unlearnt,
        history=ensemble.history,
        recipe=recipe,
        images=len(prepared.table),
        unreadable=prepared.unreadable,
        is_main=accelerator.is_main_process,
    )
    accelerator.end_training()
    return trained


def _prepare(dataset: Dataset, output: OutputFolder, recipe: Recipe, cache: Path, on_progress: Progress) -> _Prepared:
    """Check that the training can work, and decode its images."""
    accelerator = accelerator_for(mixed_precision=recipe.mixed_precision)
    table = _images_outside_test(dataset, recipe)
    seed_torch(recipe.seed)
    with accelerator.main_process_first():  # so that the others find the weights and the cache on disk
        stem = make_stem(recipe, pretrained=recipe.pretrained).to(accelerator.device)
        _check_image_size(recipe, stem, len(dataset.columns), accelerator.device)
        output.start_or_resume(recipe, dataset.digest)
        images = list(table["image"])
        inputs, unreadable = cache_inputs(images, recipe, stem, accelerator, folder=cache, on_progress=on_progress)

    unreadable_rows = table.index[list(unreadable)]
    table = table.drop(unreadable_rows).reset_index(drop=True)
    targets = torch.tensor(table[dataset.columns].to_numpy())
    job = TrainingJob(recipe=recipe, accelerator=accelerator, inputs=inputs, targets=targets)
    return _Prepared(job=job, stem=stem, table=table, unreadable=list(unreadable.values()))


def _images_outside_test(dataset: Dataset, recipe: Recipe) -> pd.DataFrame:
    if not dataset.columns:
        raise InputError(
            f"{dataset.path} has only numeric labels, which a classifier cannot learn. Export another set."
        )
    table = dataset.load(
        views=recipe.views, uncertain=recipe.uncertain, unmentioned=recipe.unmentioned, imageless=False
    )
    table = table[table["split"] != TEST]
    if table.empty:
        raise InputError(
            f"{dataset.path} has no images to train on with views={recipe.views}. "
            "Choose other views, or link images with `hilum add --images` and export again."
        )
    return table


def _check_image_size(recipe: Recipe, stem: nn.Module, label_count: int, device: torch.device) -> None:
    """Run the network on a blank image, so that it fails now and not after hours of decoding."""
    member = make_member(recipe, stem, label_count, pretrained=recipe.pretrained).to(device).eval()
    with explaining_size(recipe.backbone, recipe.size), torch.no_grad():
        member(stem(torch.zeros(1, 1, recipe.size, recipe.size, device=device)))


def _normal_labels(dataset: Dataset) -> list[str]:
    """Those whose queries are marked as saying "normal"."""
    manifest = dataset.path / "manifest.json"  # for messages
    return [saved["column"] for saved in dataset.label_entries if parse_label(saved["cypher"], manifest).is_normal]
