"""The optimizer and the learning rate that a recipe asks for."""

import math

import torch
from torch import nn

from hilum.vision.recipe import Recipe

_SGD_MOMENTUM = 0.9
_WARM_UP_SHARE = 0.05  # of the steps


def make_optimizer(network: nn.Module, recipe: Recipe, image_count: int) -> torch.optim.Optimizer:
    weights = [parameter for parameter in network.parameters() if parameter.ndim > 1]
    biases_and_gains = [parameter for parameter in network.parameters() if parameter.ndim <= 1]
    # The penalty is divided among the images, so that more data is held back less.
    groups = [
        {"params": weights, "weight_decay": recipe.penalty / image_count},
        {"params": biases_and_gains, "weight_decay": 0.0},
    ]
    if recipe.optimizer == "sgd":
        return torch.optim.SGD(groups, momentum=_SGD_MOMENTUM)
    if recipe.optimizer == "nadam":
        return torch.optim.NAdam(groups)
    return torch.optim.AdamW(groups, fused=True)


def set_learning_rate(optimizer: torch.optim.Optimizer, recipe: Recipe, step: int, step_count: int) -> None:
    for group in optimizer.param_groups:
        group["lr"] = recipe.learning_rate * _schedule_factor(recipe, step, step_count)


def _schedule_factor(recipe: Recipe, step: int, step_count: int) -> float:
    if recipe.schedule == "constant":
        return 1
    warm_up = min(1, (step + 1) / (_WARM_UP_SHARE * step_count))
    cosine_decay = (1 + math.cos(math.pi * step / step_count)) / 2
    return warm_up * cosine_decay
