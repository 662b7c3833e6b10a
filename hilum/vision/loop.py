"""The one training loop. Each step has its own seed, so a resumed run is the same as an unbroken one."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from accelerate import Accelerator
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from hilum.errors import InputError
from hilum.files import replacing
from hilum.vision.backbones import Member
from hilum.vision.frozen import LinearHead
from hilum.vision.inputs import as_input, augmented, batch_size
from hilum.vision.recipe import Recipe

_MOST_WEIGHT, _WARM_UP = 20, 0.05

Rows = NDArray[np.int64]


@dataclass(frozen=True, slots=True, kw_only=True)
class Job:
    recipe: Recipe
    accelerator: Accelerator
    inputs: Callable[[Rows], Tensor]  # as they are cached
    targets: Tensor  # [image, label], with NaN for what is masked


def seed_step(*parts: int) -> None:
    torch.manual_seed(int(np.random.SeedSequence(parts).generate_state(1)[0]))


def fit(
    job: Job, member: Member, rows: Rows, fold: int, checkpoint: Path, on_progress: Callable[[float], None]
) -> list[float]:
    """Train on these rows, from the checkpoint if there is one. Returns each epoch's mean loss."""
    recipe, accelerator, device = job.recipe, job.accelerator, job.accelerator.device
    weights = _start(member, job.targets[rows], weighted=recipe.weighted).to(device)
    member.to(device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    model, optimizer = accelerator.prepare(member, _optimizer(member, recipe, len(rows)))
    batch = max(min(recipe.batch, len(rows)), 2 * accelerator.num_processes)
    per_epoch = math.ceil(len(rows) / batch)
    steps, losses, saved_at = per_epoch * recipe.epochs, list[float](), time.monotonic()
    stateful = {"member": member, "optimizer": optimizer} | (
        {"scaler": accelerator.scaler} if accelerator.scaler else {}
    )
    if checkpoint.exists():
        saved = torch.load(checkpoint, "cpu")
        losses = saved["losses"]
        for name, part in stateful.items():
            part.load_state_dict(saved[name])
    order = None
    for step in range(len(losses), steps):
        epoch, position = divmod(step, per_epoch)
        if order is None or not position:
            order = np.resize(np.random.default_rng([recipe.seed, fold, epoch]).permutation(rows), (per_epoch, batch))
        mine = order[position, accelerator.process_index :: accelerator.num_processes]
        seed_step(recipe.seed, fold, step, accelerator.process_index)
        inputs, targets = as_input(job.inputs(mine), device), job.targets[mine].to(device)
        logits = model(augmented(inputs, flip=recipe.flip) if recipe.augment else inputs).float()
        each = binary_cross_entropy_with_logits(logits, targets.nan_to_num(), pos_weight=weights, reduction="none")
        loss = (each * ~targets.isnan()).sum(1).mean()
        for group in optimizer.param_groups:
            group["lr"] = recipe.learning_rate * _rate(recipe, step, steps)
        accelerator.backward(loss)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(accelerator.reduce(loss.detach(), "mean").item() / targets.shape[1])
        if not math.isfinite(losses[-1]):
            raise InputError("The loss is no longer a number. Train again in a new folder, with a lower learning rate.")
        if accelerator.is_main_process and time.monotonic() - saved_at >= recipe.checkpoint_seconds:
            with replacing(checkpoint) as draft, draft.open("wb") as file:
                torch.save({name: part.state_dict() for name, part in stateful.items()} | {"losses": losses}, file)
            saved_at = time.monotonic()
        on_progress((step + 1) / steps)
    accelerator.unwrap_model(model, keep_fp32_wrapper=False)
    accelerator.free_memory()
    return [float(own) for own in np.reshape(losses, (-1, per_epoch)).mean(1)]


def probabilities(job: Job, member: Member, rows: Rows) -> NDArray[np.float32]:
    """Each process takes its share of the rows, and all get the whole result."""
    accelerator, device = job.accelerator, job.accelerator.device
    found, size = torch.zeros(len(rows), job.targets.shape[1], device=device), batch_size(job.recipe.size, device)
    member.eval()
    with torch.no_grad(), accelerator.autocast():
        for first in range(0, len(rows), size)[accelerator.process_index :: accelerator.num_processes]:
            found[first : first + size] = (
                member(as_input(job.inputs(rows[first : first + size]), device)).float().sigmoid()
            )
    return np.asarray(accelerator.reduce(found, "sum").cpu())


def _start(member: Member, targets: Tensor, *, weighted: bool) -> Tensor:
    """Start each label at its base rate, and return the weight of its positives."""
    positives, negatives = targets.nansum(0).clamp(min=0.5), (1 - targets).nansum(0).clamp(min=0.5)
    weights = (negatives / positives).clamp(1 / _MOST_WEIGHT, _MOST_WEIGHT) if weighted else torch.ones_like(positives)
    if isinstance(output := member.output_layer(), nn.Linear):
        output.bias.data = (weights * positives / negatives).log()
        output.weight.data *= 0.1
    if isinstance(member, LinearHead):
        member.share(targets)
    return weights


def _optimizer(member: Member, recipe: Recipe, images: int) -> torch.optim.Optimizer:
    # The penalty is divided among the images, so that more data is held back less.
    groups = [
        {"params": [own for own in member.parameters() if own.ndim > 1], "weight_decay": recipe.penalty / images},
        {"params": [own for own in member.parameters() if own.ndim <= 1], "weight_decay": 0.0},
    ]
    if recipe.optimizer == "sgd":
        return torch.optim.SGD(groups, momentum=0.9)
    return torch.optim.NAdam(groups) if recipe.optimizer == "nadam" else torch.optim.AdamW(groups, fused=True)


def _rate(recipe: Recipe, step: int, steps: int) -> float:
    if recipe.schedule == "constant":
        return 1
    return min(1, (step + 1) / (_WARM_UP * steps)) * (1 + math.cos(math.pi * step / steps)) / 2
