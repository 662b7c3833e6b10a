"""Where networks run, and in what precision."""

import torch
from accelerate import Accelerator
from accelerate.utils import AutocastKwargs


def accelerator_for(*, mixed_precision: bool) -> Accelerator:
    """A GPU if there is one, in the 16-bit format that the hardware is quick in, if any."""
    has_gpu = torch.accelerator.is_available()
    if torch.cuda.is_available():
        half = "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"
    else:
        half = "bf16" if not has_gpu and torch.cpu.get_capabilities().get("avx512_bf16") else "no"
    return Accelerator(cpu=not has_gpu, mixed_precision=half, kwargs_handlers=[AutocastKwargs(enabled=mixed_precision)])
