"""Save a member's training from time to time, so that a killed run can resume."""

import time
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator
from torch import nn

from hilum.files import replacing


def save_state(state: dict[str, Any], path: Path) -> None:
    with replacing(path) as draft, draft.open("wb") as file:
        torch.save(state, file)


class Checkpoint:
    """The state of a member and its optimizer, and the loss of each step so far."""

    def __init__(
        self,
        path: Path,
        member: nn.Module,
        optimizer: torch.optim.Optimizer,
        accelerator: Accelerator,
        *,
        interval_seconds: float,
    ) -> None:
        self._path = path
        self._parts: dict[str, Any] = {"member": member, "optimizer": optimizer}
        if accelerator.scaler:
            self._parts["scaler"] = accelerator.scaler
        self._is_main_process = accelerator.is_main_process
        self._interval_seconds = interval_seconds
        self._saved_at = time.monotonic()

    def restore(self) -> list[float]:
        """Load the saved state, if there is one, and return its losses."""
        if not self._path.exists():
            return []
        state = torch.load(self._path, map_location="cpu")
        for name, part in self._parts.items():
            part.load_state_dict(state[name])
        losses: list[float] = state["losses"]
        return losses

    def save_if_due(self, losses: list[float]) -> None:
        is_due = time.monotonic() - self._saved_at >= self._interval_seconds
        if not (is_due and self._is_main_process):
            return
        state = {name: part.state_dict() for name, part in self._parts.items()}
        state["losses"] = losses
        save_state(state, self._path)
        self._saved_at = time.monotonic()
