"""The one training loop. Each step has its own seed, so a resumed run is the same as an unbroken one."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from accelerate import Accelerator
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from hilum.errors import InputError
from hilum.progress import Progress
from hilum.vision.augmentation import augment
from hilum.vision.checkpoints import Checkpoint
from hilum.vision.frozen import LinearHead
from hilum.vision.image_batches import inference_batch_size
from hilum.vision.input_cache import CachedInputs, Rows
from hilum.vision.members import Member
from hilum.vision.optimizers import make_optimizer, set_learning_rate
from hilum.vision.recipe import Recipe

_MAX_POSITIVE_WEIGHT = 20
_MIN_COUNT = 0.5  # of a label's positives or negatives, so that their ratio is finite
_INITIAL_OUTPUT_SCALE = 0.1
_MIN_IMAGES_PER_PROCESS = 2  # in a batch, since batch normalisation needs more than one


@dataclass(frozen=True, slots=True, kw_only=True)
class TrainingJob:
    """What the training of every member has in common."""

    recipe: Recipe
    accelerator: Accelerator
    inputs: CachedInputs
    targets: Tensor  # [image, label], with NaN for what is masked

    @property
    def label_count(self) -> int:
        return self.targets.shape[1]


def seed_torch(*parts: int) -> None:
    """Seed torch from several numbers, such as the recipe's seed, the fold and the step."""
    seed = np.random.SeedSequence(parts).generate_state(1)[0]
    torch.manual_seed(int(seed))


def fit(
    job: TrainingJob, member: Member, rows: Rows, *, fold: int, checkpoint_path: Path, on_progress: Progress
) -> list[float]:
    """Train on these rows, from the checkpoint if there is one. Returns each epoch's mean loss."""
    recipe = job.recipe
    accelerator = job.accelerator
    positive_weights = _positive_weights(job.targets[rows], recipe)
    _initialise_output(member, job.targets[rows], positive_weights)
    positive_weights = positive_weights.to(accelerator.device)
    member.to(accelerator.device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    model, optimizer = accelerator.prepare(member, make_optimizer(member, recipe, len(rows)))

    checkpoint = Checkpoint(checkpoint_path, member, optimizer, accelerator, interval_seconds=recipe.checkpoint_seconds)
    losses = checkpoint.restore()
    batches = _BatchOrder(job, rows, fold)
    for step, batch_rows in batches.from_step(len(losses)):
        seed_torch(recipe.seed, fold, step, accelerator.process_index)
        set_learning_rate(optimizer, recipe, step, batches.step_count)
        loss = _batch_loss(job, model, batch_rows, positive_weights)
        losses.append(_descend(job, optimizer, loss))
        checkpoint.save_if_due(losses)
        on_progress((step + 1) / batches.step_count)

    accelerator.unwrap_model(model, keep_fp32_wrapper=False)  # takes the autocast wrapper off `member`
    accelerator.free_memory()
    losses_by_epoch = np.reshape(losses, (-1, batches.steps_per_epoch))
    return [float(loss) for loss in losses_by_epoch.mean(1)]


def predict_rows(job: TrainingJob, member: Member, rows: Rows) -> NDArray[np.float32]:
    """Probabilities [row, label]. Each process takes its share of the rows, and all get the whole result."""
    accelerator = job.accelerator
    batch_size = inference_batch_size(job.recipe.size, accelerator.device)
    batch_starts = range(0, len(rows), batch_size)
    probabilities = torch.zeros(len(rows), job.label_count, device=accelerator.device)
    member.eval()
    with torch.no_grad(), accelerator.autocast():
        for start in batch_starts[accelerator.process_index :: accelerator.num_processes]:
            batch = slice(start, start + batch_size)
            logits = member(job.inputs.read(rows[batch]))
            probabilities[batch] = logits.float().sigmoid()
    return np.asarray(accelerator.reduce(probabilities, "sum").cpu())


class _BatchOrder:
    """Which rows this process takes at each step."""

    def __init__(self, job: TrainingJob, rows: Rows, fold: int) -> None:
        self._job = job
        self._rows = rows
        self._fold = fold
        min_batch_size = _MIN_IMAGES_PER_PROCESS * job.accelerator.num_processes
        self._batch_size = max(min(job.recipe.batch, len(rows)), min_batch_size)
        self.steps_per_epoch = math.ceil(len(rows) / self._batch_size)
        self.step_count = self.steps_per_epoch * job.recipe.epochs

    def from_step(self, first_step: int) -> Iterator[tuple[int, Rows]]:
        accelerator = self._job.accelerator
        for epoch in range(first_step // self.steps_per_epoch, self._job.recipe.epochs):
            for step, batch in enumerate(self._batches_of(epoch), epoch * self.steps_per_epoch):
                if step >= first_step:
                    yield step, batch[accelerator.process_index :: accelerator.num_processes]

    def _batches_of(self, epoch: int) -> Rows:
        """[step, row]. The last batch is filled up with rows from the first."""
        generator = np.random.default_rng([self._job.recipe.seed, self._fold, epoch])
        return np.resize(generator.permutation(self._rows), (self.steps_per_epoch, self._batch_size))


def _batch_loss(job: TrainingJob, model: nn.Module, rows: Rows, positive_weights: Tensor) -> Tensor:
    """Summed over the labels that are not masked, and averaged over the images."""
    inputs = job.inputs.read(rows)
    if job.recipe.augment:
        inputs = augment(inputs, flip=job.recipe.flip)
    logits = model(inputs).float()
    targets = job.targets[rows].to(job.accelerator.device)
    cell_losses = binary_cross_entropy_with_logits(
        logits, targets.nan_to_num(), pos_weight=positive_weights, reduction="none"
    )
    is_known = ~targets.isnan()
    return (cell_losses * is_known).sum(1).mean()


def _descend(job: TrainingJob, optimizer: torch.optim.Optimizer, loss: Tensor) -> float:
    """Take one step of the optimizer. Returns the loss per label, averaged over the processes."""
    job.accelerator.backward(loss)
    optimizer.step()
    optimizer.zero_grad()
    mean_loss: float = job.accelerator.reduce(loss.detach(), "mean").item()
    if not math.isfinite(mean_loss):
        raise InputError("The loss is no longer a number. Train again in a new folder, with a lower learning rate.")
    return mean_loss / job.label_count


def _count_positives_and_negatives(targets: Tensor) -> tuple[Tensor, Tensor]:
    positives = targets.nansum(0).clamp(min=_MIN_COUNT)
    negatives = (1 - targets).nansum(0).clamp(min=_MIN_COUNT)
    return positives, negatives


def _positive_weights(targets: Tensor, recipe: Recipe) -> Tensor:
    """For each label, how many negatives one positive counts for in the loss."""
    positives, negatives = _count_positives_and_negatives(targets)
    if not recipe.weighted:
        return torch.ones_like(positives)
    return (negatives / positives).clamp(1 / _MAX_POSITIVE_WEIGHT, _MAX_POSITIVE_WEIGHT)


def _initialise_output(member: Member, targets: Tensor, positive_weights: Tensor) -> None:
    """Start each label at its base rate."""
    output = member.output_layer()
    if isinstance(output, nn.Linear):
        positives, negatives = _count_positives_and_negatives(targets)
        output.bias.data = (positive_weights * positives / negatives).log()
        output.weight.data *= _INITIAL_OUTPUT_SCALE
    if isinstance(member, LinearHead):
        member.share_between_labels(targets)
