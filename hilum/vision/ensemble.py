"""Train a member for each fold, and have it predict the images that it has not seen."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray
from torch import nn

from hilum.datasets.splits import VALIDATION
from hilum.errors import InputError
from hilum.progress import Progress, part_of
from hilum.vision.checkpoints import save_state
from hilum.vision.classifier import make_member
from hilum.vision.loop import TrainingJob, fit, predict_rows, seed_torch
from hilum.vision.members import Member
from hilum.vision.recipe import Recipe

_NEVER_HELD_OUT = -1  # in place of a fold

Folds = NDArray[np.int64]  # for each image, the fold in which it is held out


@dataclass(frozen=True, slots=True, kw_only=True)
class Ensemble:
    members: list[Member]
    history: pd.DataFrame  # member, epoch and loss
    is_held_out: NDArray[np.bool_]  # for each image
    probabilities: NDArray[np.float64]  # [held-out image, label], each by the member that has not seen it


@dataclass(frozen=True, slots=True, kw_only=True)
class _TrainedMember:
    member: Member
    probabilities: NDArray[np.float32]  # for its held-out fold
    losses: list[float]  # by epoch


def assign_folds(table: pd.DataFrame, recipe: Recipe, dataset_path: Path) -> Folds:
    """The dataset's folds or, for a recipe with none, the validation split as the only fold."""
    validation_as_fold = np.where(table["split"] == VALIDATION, 0, _NEVER_HELD_OUT)
    folds = table["fold"].to_numpy(int) if recipe.folds else validation_as_fold
    has_held_out_images = (folds >= 0).any()
    has_other_images = len(np.unique(folds)) > 1
    if not (has_held_out_images and has_other_images):
        raise InputError(
            f"{dataset_path} has too few images to hold any out. Export more patients, with a validation split."
        )
    return folds


def train_ensemble(
    job: TrainingJob, stem: nn.Module, folds: Folds, *, work_folder: Path, on_progress: Progress
) -> Ensemble:
    """Members that an earlier run finished are loaded from `work_folder`."""
    is_held_out = folds >= 0
    fold_numbers = np.unique(folds[is_held_out]).tolist()
    members = []
    history = []
    probabilities = np.zeros(job.targets.shape)
    for done, fold in enumerate(fold_numbers):
        member_progress = part_of(on_progress, done / len(fold_numbers), (done + 1) / len(fold_numbers))
        trained = _train_member(job, stem, folds, fold, work_folder, member_progress)
        members.append(trained.member.cpu())
        probabilities[folds == fold] = trained.probabilities
        for epoch, loss in enumerate(trained.losses, 1):
            history.append((done + 1, epoch, loss))
    return Ensemble(
        members=members,
        history=pd.DataFrame(history, columns=["member", "epoch", "loss"]),
        is_held_out=is_held_out,
        probabilities=probabilities[is_held_out],
    )


def _train_member(
    job: TrainingJob, stem: nn.Module, folds: Folds, fold: int, work_folder: Path, on_progress: Progress
) -> _TrainedMember:
    """Train on every image outside this fold."""
    finished_path = work_folder / f"member-{fold}.pt"
    checkpoint_path = work_folder / f"checkpoint-{fold}.pt"
    seed_torch(job.recipe.seed, fold)
    if finished_path.exists():
        return _load_member(job, stem, finished_path)

    member = make_member(job.recipe, stem, job.label_count, pretrained=job.recipe.pretrained)
    training_rows = np.flatnonzero(folds != fold)
    held_out_rows = np.flatnonzero(folds == fold)
    losses = fit(job, member, training_rows, fold=fold, checkpoint_path=checkpoint_path, on_progress=on_progress)
    probabilities = predict_rows(job, member, held_out_rows)
    if job.accelerator.is_main_process:
        state = {"member": member.state_dict(), "found": torch.from_numpy(probabilities), "losses": losses}
        save_state(state, finished_path)
        checkpoint_path.unlink(missing_ok=True)
    return _TrainedMember(member=member, probabilities=probabilities, losses=losses)


def _load_member(job: TrainingJob, stem: nn.Module, path: Path) -> _TrainedMember:
    state = torch.load(path, map_location="cpu")
    member = make_member(job.recipe, stem, job.label_count, pretrained=False)
    member.load_state_dict(state["member"])
    return _TrainedMember(member=member, probabilities=state["found"].numpy(), losses=state["losses"])
