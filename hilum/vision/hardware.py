"""Where networks run, and in what precision."""

import torch
from accelerate import Accelerator
from accelerate.utils import AutocastKwargs


def has_gpu() -> bool:
    return torch.accelerator.is_available()


def accelerator_for(*, mixed_precision: bool) -> Accelerator:
    """A GPU if there is one, or else the CPU."""
    autocast = AutocastKwargs(enabled=mixed_precision)
    return Accelerator(cpu=not has_gpu(), mixed_precision=_quick_half_precision(), kwargs_handlers=[autocast])


def _quick_half_precision() -> str:
    """The 16-bit format that the hardware is quick in, or "no"."""
    if torch.cuda.is_available():
        return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"
    if not has_gpu() and torch.cpu.get_capabilities().get("avx512_bf16"):
        return "bf16"
    return "no"
