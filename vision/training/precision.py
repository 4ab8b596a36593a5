"""The quickest way that this processor has to run a training step."""

from contextlib import AbstractContextManager, nullcontext

import torch
from torch import nn


def quickest(net: nn.Module) -> AbstractContextManager[object]:
    """bfloat16 only where the processor has it, since emulating it is far slower than float32."""
    if next(net.parameters()).is_cpu and torch.cpu._is_avx512_bf16_supported():
        return torch.autocast("cpu", torch.bfloat16)
    return nullcontext()
