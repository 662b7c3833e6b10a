"""From a dataset to a saved classifier: caching, the folds, and the thresholds."""

import json
import shutil
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from accelerate import Accelerator
from torch import Tensor, nn

from hilum.datasets import Dataset
from hilum.datasets.splits import TEST, VALIDATION
from hilum.errors import InputError, reason_of
from hilum.evaluation.ranking import areas
from hilum.evaluation.thresholds import best_thresholds
from hilum.files import replacing, write_table
from hilum.files.digests import digest
from hilum.vision.backbones import Member
from hilum.vision.classifier import Classifier, make_member, make_stem
from hilum.vision.frozen import GridFeatures
from hilum.vision.hardware import accelerator_for
from hilum.vision.inputs import as_input, write_cache
from hilum.vision.loop import Job, Rows, fit, probabilities, seed_step
from hilum.vision.model_files import CARD, HELD_OUT, HISTORY, SEEN, SUSPECTS, WEIGHTS, Card, with_calls
from hilum.vision.recipe import Recipe, load_recipe

_WORK, _MOST_SUSPECTS, _STANDARDISING_ROWS = "unfinished", 5_000, 4_000

Progress = Callable[[str, float], None]  # the stage, and the share of it that is done


@dataclass(frozen=True, slots=True, kw_only=True)
class Trained:
    scores: pd.DataFrame  # by label, on the images that were held out: positives, auc and threshold
    history: pd.DataFrame  # member, epoch and loss
    recipe: Recipe
    images: int
    unreadable: list[str]
    is_main: bool  # of several processes, the one that saved the model


def train(
    path: Path,
    output: Path,
    chosen: str | Path | None,
    overrides: Mapping[str, Any],
    cache: Path | None,
    on_progress: Progress,
) -> Trained:
    recipe = load_recipe(chosen or ("zhang2023" if torch.accelerator.is_available() else "quick"), overrides)
    recipe = replace(recipe, augment=recipe.augment and recipe.network != "frozen")
    dataset, accelerator, work = Dataset(path), accelerator_for(mixed_precision=recipe.mixed_precision), output / _WORK
    table = dataset.load(
        views=recipe.views, uncertain=recipe.uncertain, unmentioned=recipe.unmentioned, imageless=False
    )
    if (table := table[table["split"] != TEST]).empty:
        raise InputError(f"{path} has no images to train on. Link some with `hilum add --images`, and export again.")
    seed_step(recipe.seed)
    with accelerator.main_process_first():
        stem = make_stem(recipe, pretrained=recipe.pretrained).to(accelerator.device)
        _try_out(recipe, stem, len(dataset.columns), accelerator.device)
        _claim(output, {"recipe": asdict(replace(recipe, checkpoint_seconds=0)), "dataset": dataset.digest})
        inputs, unreadable = _cached(list(table["image"]), recipe, stem, accelerator, cache or work, on_progress)
    table = table.drop(table.index[list(unreadable)]).reset_index(drop=True)
    job = Job(
        recipe=recipe, accelerator=accelerator, inputs=inputs, targets=torch.tensor(table[dataset.columns].to_numpy())
    )

    parts = table["fold"].to_numpy(int) if recipe.folds else np.where(table["split"] == VALIDATION, 0, -1)
    folds = [int(own) for own in np.unique(parts) if own >= 0]
    if not folds or len(np.unique(parts)) < 2:
        raise InputError(f"{path} has too few images to hold any out. Export more patients, with a validation split.")
    members, held_out, history = [], np.zeros(job.targets.shape), []
    for number, fold in enumerate(folds):
        member, held_out[parts == fold], losses = _train_member(
            job,
            stem,
            parts,
            fold,
            work,
            lambda share, done=number: on_progress("Training", (done + share) / len(folds)),  # type: ignore[misc]
        )
        members.append(member.cpu())
        history += [(number + 1, epoch, loss) for epoch, loss in enumerate(losses, 1)]

    # Thresholds and scores rest on what no member has learnt from, and never on the test split.
    rows, found = (
        table[parts >= 0].reset_index(drop=True),
        pd.DataFrame(held_out[parts >= 0].round(6), columns=dataset.columns),
    )
    truth = rows[dataset.columns].where(rows[dataset.columns].isin([0, 1])).to_numpy(np.float64)
    thresholds = best_thresholds(found.to_numpy(), truth, by_image=recipe.thresholds == "image_f1")
    card = Card(
        labels=dataset.columns, thresholds=thresholds, members=len(members), recipe=recipe, dataset=dataset.digest
    )
    scores = {"positives": (truth == 1).sum(0), "auc": areas(found.to_numpy(), truth), "threshold": thresholds}
    trained = Trained(
        scores=pd.DataFrame({"label": dataset.columns, **scores}),
        history=pd.DataFrame(history, columns=["member", "epoch", "loss"]),
        recipe=recipe,
        images=len(table),
        unreadable=list(unreadable.values()),
        is_main=accelerator.is_main_process,
    )
    accelerator.wait_for_everyone()
    if accelerator.is_main_process:
        write_table(with_calls(rows, found, thresholds), output / HELD_OUT)
        write_table(_suspects(rows, found, truth), output / SUSPECTS)
        write_table(table[["report_id", "subject_id"]].drop_duplicates(), output / SEEN)
        write_table(trained.history, output / HISTORY)
        with replacing(output / WEIGHTS) as draft:
            Classifier(stem.cpu(), members).save(draft, card)
        with replacing(output / CARD) as draft:  # last, since it marks the model as finished
            draft.write_text(card.as_json(), encoding="utf-8")
        shutil.rmtree(work, ignore_errors=True)
    accelerator.end_training()
    return trained


def _try_out(recipe: Recipe, stem: nn.Module, labels: int, device: torch.device) -> None:
    """Fail now, and not after hours of decoding."""
    member = make_member(recipe, stem, labels, pretrained=recipe.pretrained).to(device).eval()
    try:
        with torch.no_grad():
            member(stem(torch.zeros(1, 1, recipe.size, recipe.size, device=device)))
    except (RuntimeError, AssertionError) as error:
        raise InputError(
            f"{recipe.backbone} cannot take images of {recipe.size} pixels ({reason_of(error)}). Choose another --size."
        ) from error


def _claim(output: Path, plan: dict[str, object]) -> None:
    path = output / _WORK / "plan.json"
    if (output / CARD).exists() or (output.exists() and not path.parent.exists() and any(output.glob("*"))):
        raise InputError(f"{output} already holds a model or other files. Choose a new folder.")
    if path.exists() and json.loads(path.read_bytes()) != plan:
        raise InputError(
            f"{output} holds an unfinished training with another recipe or dataset. "
            "Repeat that command to resume it, or choose a new folder."
        )
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{output} cannot be made: {error.strerror}. Choose another place.") from error
    with replacing(path) as draft:
        draft.write_text(json.dumps(plan), encoding="utf-8")


def _cached(
    images: list[str], recipe: Recipe, stem: nn.Module, accelerator: Accelerator, folder: Path, on_progress: Progress
) -> tuple[Callable[[Rows], Tensor], dict[int, str]]:
    """A reader of the cached inputs of the readable images, and the causes of the rest, by position."""
    frozen = stem if isinstance(stem, GridFeatures) else None
    stamps = (f"{own} {Path(own).exists() and Path(own).stat().st_mtime_ns}" for own in images)
    made_by = f"{recipe.backbone} {recipe.pretrained or recipe.seed} {recipe.mixed_precision}" if frozen else ""
    path = folder / f"{digest(str(recipe.size), made_by, *stamps)}.cache"
    if not (causes := path.with_suffix(".json")).exists():
        folder.mkdir(parents=True, exist_ok=True)
        with accelerator.autocast():
            failed = write_cache(
                path, images, recipe.size, stem, accelerator.device, partial(on_progress, "Reading images")
            )
        with replacing(causes) as draft:
            draft.write_text(json.dumps(sorted(failed.items())), encoding="utf-8")
    unreadable: dict[int, str] = dict(json.loads(causes.read_bytes()))
    if 2 * len(unreadable) > len(images):
        raise InputError(
            f"{len(unreadable):,} of {len(images):,} images cannot be read. {next(iter(unreadable.values()))}"
        )
    shape = frozen.shape if frozen else (1, recipe.size, recipe.size)
    stored = np.memmap(path, np.float16 if frozen else np.uint8, "r").reshape(-1, *shape)
    if not frozen:
        return lambda rows: torch.from_numpy(stored[rows]), unreadable
    sample = as_input(torch.tensor(stored[:: 1 + len(stored) // _STANDARDISING_ROWS]), accelerator.device)
    mean, std = frozen.mean, frozen.std = sample.mean(0), sample.std(0) + 1e-4
    return lambda rows: (as_input(torch.from_numpy(stored[rows]), mean.device) - mean) / std, unreadable


def _train_member(
    job: Job, stem: nn.Module, parts: Rows, fold: int, work: Path, on_progress: Callable[[float], None]
) -> tuple[Member, np.ndarray, list[float]]:
    """The network that has not seen this fold, its predictions for the fold, and its losses."""
    recipe, finished, checkpoint = job.recipe, work / f"member-{fold}.pt", work / f"checkpoint-{fold}.pt"
    seed_step(recipe.seed, fold)
    member = make_member(recipe, stem, job.targets.shape[1], pretrained=recipe.pretrained and not finished.exists())
    if finished.exists():
        saved = torch.load(finished, "cpu")
        member.load_state_dict(saved["member"])
        return member, saved["found"].numpy(), saved["losses"]
    losses = fit(job, member, np.flatnonzero(parts != fold), fold, checkpoint, on_progress)
    found = probabilities(job, member, np.flatnonzero(parts == fold))
    if job.accelerator.is_main_process:
        with replacing(finished) as draft, draft.open("wb") as file:
            torch.save({"member": member.state_dict(), "found": torch.from_numpy(found), "losses": losses}, file)
        checkpoint.unlink(missing_ok=True)
    return member, found, losses


def _suspects(rows: pd.DataFrame, found: pd.DataFrame, truth: np.ndarray) -> pd.DataFrame:
    """By rank within each label, since the labels' probabilities are on different scales."""
    ranks = found.rank(pct=True).to_numpy()
    skill = np.nan_to_num(2 * areas(found.to_numpy(), truth) - 1).clip(0)  # a guess contradicts nothing
    images, labels = np.nonzero(~np.isnan(truth))
    cells = {
        "report_id": rows["report_id"].to_numpy()[images],
        "label": found.columns[labels],
        "value": truth[images, labels].astype(int),
        "probability": found.to_numpy()[images, labels],
        "contradiction": (np.abs(ranks - truth) * skill)[images, labels].round(4),
    }
    return pd.DataFrame(cells).nlargest(_MOST_SUSPECTS, "contradiction")
